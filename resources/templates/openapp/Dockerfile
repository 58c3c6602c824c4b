# Build with "envctl build", or Ship in EnvStudio. Both add the server, envhost, to a copy of
# this folder as envhost-src/. For another builder, "envctl build --stage DIR" writes that copy.

FROM debian:bookworm-slim AS builder
COPY envhost-src/packaging /src/packaging
RUN sh /src/packaging/runtime/install-packages.sh
COPY envhost-src /src
RUN sh /src/packaging/runtime/build.sh /opt/envhost

FROM debian:bookworm-slim
# The fonts cover English, German and Chinese. tini reaps the processes that the browser leaves.
RUN apt-get -qq update \
    && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends -o Dpkg::Use-Pty=0 \
        -o Dpkg::Options::=--force-unsafe-io \
        chromium-headless-shell fonts-dejavu-core fonts-wqy-microhei tini >/dev/null \
    && rm -rf /var/lib/apt/lists/*
COPY --from=builder /opt/envhost /opt/envhost
ENV PATH=/opt/envhost/bin:$PATH LANG=C.UTF-8 HOME=/tmp
WORKDIR /env
USER 1000:1000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s CMD ["envhost", "--health-check"]
ENTRYPOINT ["tini", "--"]
CMD ["envhost", "/env", "--host", "0.0.0.0", "--port", "8000"]

# Last, so that a change to the tasks rebuilds only this step.
COPY --chown=1000:1000 openenv.yaml openapp.yaml README.md /env/
