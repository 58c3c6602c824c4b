#include "hostedimage.h"

#include "core/base/text.h"
#include "core/project/dockerfile.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr const char *hostStages = R"(

# EnvStudio added the rest, which serves the same app through envhost.
FROM %1 AS envhost-builder
COPY envhost-src/packaging /src/packaging
RUN sh /src/packaging/runtime/install-packages.sh
COPY envhost-src /src
RUN sh /src/packaging/runtime/build.sh /opt/envhost

FROM %2
COPY --from=envhost-builder /opt/envhost /opt/envhost
COPY --from=envhost-builder /src/resources/launcher /opt/envhost/launcher
ENV ENVSTUDIO_WORKERS=%3
%4ENTRYPOINT []
CMD %5
)";

} // namespace

Result<QString> HostedImage::applyTo(QString dockerfile) const
{
    static const QRegularExpression uvicorn(
        R"(\A(?:(?:/bin/)?(?:ba)?sh -c )?(?:cd ([\w./-]+) && )?(?:exec )?(?:python3? -m )?uvicorn )"
        R"((?!.*(?:[;&|]|--app-dir|--env-file|--root-path|--ssl))(?:.* )?([A-Za-z_][\w.]*:[\w.]+)(?: |\z))");
    const QString command = ImageFacts::read(dockerfile).command;
    const QRegularExpressionMatch match = uvicorn.match(command);
    if (!match.hasMatch()) {
        return fail(
            ErrorCode::Unsupported,
            compose("envhost can only take the place of a plain call of uvicorn, and the image's command is "
                    "\"%1\".",
                    shortened(command, 200)),
            R"(End the Dockerfile with CMD ["uvicorn", "server.app:app", "--host", "0.0.0.0"], or ship without envhost.)");
    }
    const QString stage = nameLastStage(dockerfile, "app-without-envhost");
    const QStringList words{"/opt/envhost/bin/envhost",
                            "--launcher",
                            "/opt/envhost/launcher",
                            "--app",
                            match.captured(2),
                            "--host",
                            "0.0.0.0",
                            "--port",
                            toQString(port)};
    return dockerfile.trimmed()
           + compose(hostStages, builder.isEmpty() ? "debian:bookworm-slim" : builder, stage, workers,
                     match.hasCaptured(1) ? compose("WORKDIR %1\n", match.captured(1)) : QString(),
                     jsonText(jsonList(words)).replace("\",\"", "\", \""));
}

} // namespace es
