#include "docker.h"

#include "core/project/dockerfile.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace es::docker {
namespace {

/// The registry's host in an image's name; empty for Docker Hub.
QString registryOf(const QString &image)
{
    const QString first = image.contains('/') ? image.section('/', 0, 0) : QString();
    return first.contains('.') || first.contains(':') || first == "localhost" ? first : QString();
}

QString findEngine()
{
    const QString program = QStandardPaths::findExecutable("docker");
    return program.isEmpty() ? QStandardPaths::findExecutable("podman") : program;
}

bool mentions(const QString &text, const char *pattern)
{
    return text.contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

QString lastWords(const ProcessExit &exit)
{
    for (const QStringList &lines : {exit.errors, exit.output}) {
        for (const QString &line : std::vector(lines.rbegin(), lines.rend())) {
            if (!mentions(line, "^(Run|See) '.*--help'|^View build details"))
                return shortened(line.trimmed(), 400);
        }
    }
    return compose("it ended with code %1", exit.code);
}

QString registryHint(const QString &said, const QString &image)
{
    const QString registry = registryOf(image);
    if (mentions(said, "HTTP response to HTTPS client|x509:"))
        return "Give the registry a trusted certificate, or list it under insecure-registries in Docker's "
               "daemon.json.";
    if (mentions(said, "unauthorized|denied|authentication required|auth credentials")) {
        return compose(
            "Check the name, and sign in with an account that may use it: %1",
            Command{"docker", registry.isEmpty() ? QStringList{"login"} : QStringList{"login", registry}}
                .line());
    }
    if (mentions(said, "connection refused|no such host|timeout|unreachable|dial tcp"))
        return "Check the registry's address, and that it can be reached from this machine.";
    return {};
}

QString buildHint(const ProcessExit &exit)
{
    const QString said = exit.errors.join('\n');
    const QString everything = exit.output.join('\n') + '\n' + said;
    if (mentions(
            said,
            "pull access denied|manifest unknown|manifest for .* not found|failed to resolve source|/v2/"))
        return "The base image cannot be pulled. Check its name and the network, or choose another base "
               "image.";
    if (mentions(everything, "Temporary failure resolving|Failed to fetch|Unable to locate package"))
        return "The build cannot reach Debian's package mirrors. Check Docker's network and proxy settings.";
    if (mentions(everything, "exec format error|does not match the specified platform|no match for platform"))
        return "This machine cannot build for that processor. Install QEMU's emulators (qemu-user-static), "
               "or name your cluster's platform with --platform.";
    if (mentions(everything, "no space left"))
        return "Docker's disk is full. \"docker system df\" shows what takes the space.";
    return "The end of the log shows the step that failed. Fix it in the Dockerfile and try again.";
}

} // namespace

Command command(QStringList arguments)
{
    // Credential helpers read cloud keys. A container or a build gets only the variables that it is given.
    return {.program = findEngine().endsWith("podman") ? "podman" : "docker",
            .arguments = std::move(arguments),
            .credentials = InheritedCredentials::All};
}

Command versionCommand()
{
    return command({"version"});
}

Command inspectCommand(const QString &image)
{
    const QString fields =
        "{{println .ID}}{{range $port, $_ := .Config.ExposedPorts}}{{println $port}}{{end}}"
        "{{json .Config.Entrypoint}} {{json .Config.Cmd}}";
    return command({"image", "inspect", "--format", fields, image});
}

int servedPort(const QStringList &inspected)
{
    constexpr int usualPort = 8000;
    if (const int named = portInCommand(inspected.value(inspected.size() - 1)); named > 0)
        return named;
    const QStringList tcp = inspected.filter(QRegularExpression(R"(\A\d+/tcp\z)"));
    return tcp.isEmpty() || tcp.contains("8000/tcp") ? usualPort : tcp.first().section('/', 0, 0).toInt();
}

Error explain(Operation operation, const ProcessExit &exit, const QString &image)
{
    const QString said = exit.errors.join('\n');
    if (findEngine().isEmpty()) {
        return {ErrorCode::Unavailable, "Docker is not installed.",
                "On Debian, run: sudo apt install docker.io && sudo usermod -aG docker $USER. Then log in "
                "again."};
    }
    if (mentions(said, "permission denied.*(docker daemon|docker API|dial unix)")) {
        return {ErrorCode::PermissionDenied, "You do not have permission to use Docker.",
                "Run: sudo usermod -aG docker $USER. Then log out and in again."};
    }
    if (mentions(said, "cannot connect to (the docker daemon|podman)|failed to connect to the docker API")) {
        return {ErrorCode::Unavailable, "Docker is not running.",
                "Start it with: sudo systemctl start docker. If it runs elsewhere, check DOCKER_HOST."};
    }

    const QString cause = lastWords(exit);
    const QString aboutRegistry = registryHint(said, image);
    switch (operation) {
    case Operation::Connect:
        return {ErrorCode::Unavailable, "Docker does not answer: " + cause,
                "\"docker version\" should work first."};
    case Operation::Pull:
        return {ErrorCode::NotFound,
                compose("The image %1 is not on this machine and cannot be pulled: %2", image, cause),
                "\"docker images\" lists what is here. " + aboutRegistry};
    case Operation::Run:
        return {ErrorCode::Failed, compose("The container of %1 cannot start: %2", image, cause)};
    case Operation::Build:
        return {ErrorCode::Failed, "The build failed: " + cause, buildHint(exit)};
    case Operation::Push:
        break;
    }
    return {ErrorCode::Failed, compose("The push of %1 failed: %2", image, cause),
            aboutRegistry.isEmpty() ? "Check that the registry accepts pushes to this name." : aboutRegistry};
}

} // namespace es::docker
