# Build with "envctl build", or Ship in EnvStudio. Both add the server, envhost, to a copy of
# this folder as envhost-src/. For another builder, "envctl build --stage DIR" writes that copy.

FROM debian:bookworm-slim AS builder
COPY envhost-src/packaging /src/packaging
RUN sh /src/packaging/runtime/install-packages.sh
COPY envhost-src /src
RUN sh /src/packaging/runtime/build.sh /opt/envhost

FROM debian:bookworm-slim
COPY --from=builder /opt/envhost /opt/envhost
ENV PATH=/opt/envhost/bin:$PATH LANG=C.UTF-8
WORKDIR /env
USER 1000:1000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s CMD ["envhost", "--health-check"]
CMD ["envhost", "/env", "--host", "0.0.0.0", "--port", "8000"]

# The folder of levels, if there is one. COPY fails unless one of its sources exists.
COPY --chown=1000:1000 Dockerfile levels* /env/levels/
# Last, so that a change to the level rebuilds only this step.
COPY --chown=1000:1000 openenv.yaml level.yaml README.md /env/
