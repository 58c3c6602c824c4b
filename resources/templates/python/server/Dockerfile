# Build from the project's folder: docker build --file server/Dockerfile .

FROM python:3.12-slim
RUN python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv
ENV PATH=/opt/venv/bin:/opt/uv/bin:$PATH UV_PROJECT_ENVIRONMENT=/opt/venv UV_NO_CACHE=1 PYTHONUNBUFFERED=1
# If .python-version asks for another Python, uv must put it where user 1000 can run it.
ENV UV_PYTHON_INSTALL_DIR=/opt/python
WORKDIR /env

# The packages come first, so that a change to the code does not install them again.
COPY pyproject.toml uv.lock* ./
RUN uv sync --no-dev --no-install-project --compile-bytecode
COPY --chown=1000:1000 . .
RUN uv sync --no-dev

USER 1000:1000
ENV HOME=/tmp
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
CMD ["uvicorn", "template_name.server.app:app", "--host", "0.0.0.0", "--port", "8000"]
