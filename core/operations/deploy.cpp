#include "deploy.h"

#include "targetfields.h"

namespace es {
namespace {

bool usesCompose(const DeployRequest &request)
{
    return request.platform == DeployRequest::Platform::Compose;
}

/// The fields are refused for the other platform, and are not written for it.
Fields onlyFor(const DeployRequest &request, const QString &platform, Fields fields)
{
    const auto applies = [&request, platform] { return usesCompose(request) == (platform == "compose"); };
    for (Field &field : fields) {
        field.read = [applies, platform, name = field.name(), read = field.read](const QString &value) {
            return applies() ? read(value)
                             : fail(ErrorCode::Usage, compose("%1 needs --to %2.", name, platform));
        };
        field.write = [applies, write = field.write] { return applies() ? write() : QStringList(); };
        field.group = "With --to " + platform;
    }
    return fields;
}

Field platformField(DeployRequest &request)
{
    const auto read = [&request](const QString &name) {
        if (name == "kubernetes") {
            request.platform = DeployRequest::Platform::Kubernetes;
            request.aim = DeployRequest::Aim::Write;
        }
        return Result<>();
    };
    const auto write = [&request] { return QStringList(usesCompose(request) ? "compose" : "kubernetes"); };
    return Field{"--to", "One host with Docker Compose, or a cluster", Field::Arity::One, read, write}
        .oneOf({"compose", "kubernetes"})
        .showingDefault()
        .writtenAlways();
}

} // namespace

Fields fieldsOf(DeployRequest &request)
{
    using enum DeployRequest::Aim;
    constexpr NumberRange ports{1, 65535};
    constexpr NumberRange counts{-1e6, 1e6};
    const auto dropPrefix = [&request](const FieldValues &) {
        if (request.image.startsWith("docker:"))
            request.image = request.image.section(':', 1);
        return Result<>();
    };
    const auto readSecret = [&request](const QString &name) {
        request.variables.remove(name);
        return ownVariable(name, "--secret").map([&](const QString &value) {
            request.secrets.insert(name, value);
        });
    };
    return Fields{textField("IMAGE", request.image, "As envctl build or push printed it"), rule(dropPrefix),
                  platformField(request),
                  textField("--name", request.name, "The deployment's name; the image's by default")}
           + onlyFor(request, "kubernetes",
                     {textField("--context", request.context, "The context of kubectl"),
                      textField("--namespace", request.kubeNamespace, "The namespace"),
                      numberField("--max-replicas", request.mostReplicas, counts,
                                  "The autoscaler's limit; four times --replicas by default")})
           + Fields{numberField("-n,--replicas", request.replicas, counts, "How many").showingDefault(),
                    numberField("-p,--port", request.port, ports, "The port that clients connect to")
                        .showingDefault(),
                    numberField("--container-port", request.servedPort, ports,
                                "The port that the image listens on; its own by default"),
                    numberField("--cpus", request.cpus, {0.01, 1024}, "Cores for each replica")
                        .showingDefault(),
                    numberField("--memory", request.mebibytes, {16, 16 * 1024 * 1024}, "MiB for each replica")
                        .showingDefault(),
                    numberField("--max-sessions", request.sessions, {1, 1'000'000},
                                "Sessions for each replica, as MAX_CONCURRENT_ENVS"),
                    secondsField("--drain-timeout", request.drainTime,
                                 "Seconds that a stopping replica gives its sessions"),
                    secondsField("--start-timeout", request.startTime,
                                 "Seconds to wait for the replicas; 0 for no limit"),
                    textField("-o,--output", request.folder,
                              "Where the files go; below your data folder by default")
                        .ofType("DIR")}
           + onlyFor(request, "compose",
                     {textField("--host", request.host, "The address to listen on").showingDefault(),
                      textField("--proxy-image", request.proxyImage, "An image of HAProxy").showingDefault()})
           + Fields{variablesField("-e,--env", request.variables, "A variable for the replicas"),
                    Field{"--secret",
                          "Pass the environment variable of that name, and keep it out of the files",
                          Field::Arity::Many, readSecret, [&request] { return request.secrets.keys(); }}
                        .ofType("KEY"),
                    switchField("--force,--overwrite", request.overwrites,
                                "Replace files that were changed by hand or a cluster's objects that envctl "
                                "did not make, or drop a running deployment's token"),
                    switchField("--no-wait", request.waits, "Do not wait for the replicas", false),
                    switchField("--down", request.aim, "Stop and remove the deployment", Remove),
                    switchField("--apply", request.aim, "Start it; the default for Compose", Apply)
                        .excluding({"--down"}),
                    switchField("--no-apply", request.aim, "Only write the files; the default for Kubernetes",
                                Write)
                        .excluding({"--down", "--apply"})};
}

Command commandFor(DeployRequest request)
{
    using enum DeployRequest::Aim;
    if (request.aim == Remove)
        request = {.image = request.image,
                   .platform = request.platform,
                   .aim = Remove,
                   .name = request.name,
                   .context = request.context,
                   .kubeNamespace = request.kubeNamespace};
    DeployRequest defaults{.platform = request.platform, .aim = usesCompose(request) ? Apply : Write};
    // The number of replicas is what a reader looks for first, so it is written even if it is the default.
    defaults.replicas = request.aim == Remove ? request.replicas : 0;
    return commandOf("deploy", fieldsOf(request), fieldsOf(defaults));
}

} // namespace es
