FROM python:3.12-slim
RUN pip install uv
WORKDIR /env
COPY . .
RUN uv sync --frozen
ENV PATH=/env/.venv/bin:$PATH
EXPOSE 8000
CMD ["uvicorn", "vault.server.app:app", "--host", "0.0.0.0", "--port", "8000"]
