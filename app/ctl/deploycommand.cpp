#include "commands.h"
#include "options.h"
#include "targetrun.h"

#include "app/host/serveflags.h"
#include "core/base/text.h"
#include "core/deploy/deployjob.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct DeployFlags
{
    DeployRequest request;
    std::string platform = "compose";
    std::optional<bool> applies;
    bool takesDown = false;
    double drainSeconds = toSeconds(limits::drainTime);
    double startSeconds = toSeconds(limits::startTime);
    RunFlags run;
    ServerTokenFlags token;

    std::vector<CLI::Option *> composeOnly;
    std::vector<CLI::Option *> kubernetesOnly;
};

Result<DeployRequest> deployRequestFrom(const DeployFlags &flags)
{
    DeployRequest request = flags.request;
    const bool isCompose = flags.platform == "compose";
    for (const CLI::Option *option : isCompose ? flags.kubernetesOnly : flags.composeOnly) {
        if (option->count() > 0)
            return fail(ErrorCode::Usage, compose("%1 needs --to %2.", option->get_name(),
                                                  isCompose ? "kubernetes" : "compose"));
    }
    if (request.image.startsWith("docker:"))
        request.image = request.image.section(':', 1);
    request.platform = isCompose ? DeployRequest::Platform::Compose : DeployRequest::Platform::Kubernetes;
    request.aim = flags.takesDown                     ? DeployRequest::Aim::Remove
                  : flags.applies.value_or(isCompose) ? DeployRequest::Aim::Apply
                                                      : DeployRequest::Aim::Write;
    request.drainTime = fromSeconds(flags.drainSeconds);
    request.startTime = fromSeconds(flags.startSeconds);

    Secrets unused;
    const Result<RunOptions> options = flags.run.options(unused);
    if (!options)
        return Failure(options.error());
    request.variables = options->variables;
    for (const QString &name : flags.run.secrets)
        request.secrets.insert(name, options->variables.value(name));
    request.variables.removeIf([&](const auto &entry) { return request.secrets.contains(entry.key()); });
    return flags.token.read().map([&](const QString &token) {
        request.token = token;
        return request;
    });
}

int deploy(const DeployFlags &flags)
{
    const Result<DeployRequest> request = deployRequestFrom(flags);
    if (!request)
        return report(request.error());
    const Owned<DeployJob> job = DeployJob::create(*request, qApp);
    QObject::connect(job.get(), &Job::logged, printProgress);
    awaitJob(*job);
    if (!job->outcome())
        return report(job->outcome().error());

    printProgress(job->summary());
    if (request->aim == DeployRequest::Aim::Write) {
        printResult(job->paths().join('\n'));
    } else if (request->aim == DeployRequest::Aim::Apply) {
        DeployRequest removal = *request;
        removal.aim = DeployRequest::Aim::Remove;
        printProgress(compose("Its files are in %1. To stop it: %2", request->chosenFolder(),
                              removal.command().line()));
        printResult(job->url().toString());
    }
    return Success;
}

void declareReplicaOptions(CLI::App &command, DeployFlags &flags)
{
    DeployRequest &request = flags.request;
    const auto seconds = numberFrom(0.0, limits::longestSeconds);
    const auto port = CLI::Range(1, 65535).description("");
    command.add_option("-n,--replicas", request.replicas, "How many")->capture_default_str();
    command.add_option("-p,--port", request.port, "The port that clients connect to")
        ->check(port)
        ->capture_default_str();
    command
        .add_option("--container-port", request.servedPort,
                    "The port that the image listens on; its own by default")
        ->check(port);
    command.add_option("--cpus", request.cpus, "Cores for each replica")
        ->check(numberFrom(0.01, 1024.0))
        ->capture_default_str();
    command.add_option("--memory", request.mebibytes, "MiB for each replica")
        ->check(CLI::Range(16, 16 * 1024 * 1024).description(""))
        ->capture_default_str();
    command
        .add_option("--max-sessions", request.sessions, "Sessions for each replica, as MAX_CONCURRENT_ENVS")
        ->check(CLI::Range(1, 1'000'000).description(""));
    command
        .add_option("--drain-timeout", flags.drainSeconds,
                    "Seconds that a stopping replica gives its sessions")
        ->check(seconds)
        ->capture_default_str();
    command
        .add_option("--start-timeout", flags.startSeconds, "Seconds to wait for the replicas; 0 for no limit")
        ->check(seconds)
        ->capture_default_str();
    flags.run.declareVariables(command);
    flags.token.declare(command);
}

} // namespace

void declareDeploy(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<DeployFlags>();
    DeployRequest &request = flags->request;
    addText(command, "IMAGE", request.image, "As envctl build or push printed it");
    command.add_option("--to", flags->platform, "One host with Docker Compose, or a cluster")
        ->transform(CLI::IsMember({"compose", "kubernetes"}, CLI::ignore_case))
        ->capture_default_str();
    addText(command, "--name", request.name, "The deployment's name; the image's by default");
    addText(command, "-o,--output", request.folder, "Where the files go; below your data folder by default")
        ->type_name("DIR");
    command.add_flag("--overwrite,--force", request.overwrites,
                     "Replace files that were changed by hand or a cluster's objects that envctl did not "
                     "make, or drop a running deployment's token");
    CLI::Option *down = command.add_flag("--down", flags->takesDown, "Stop and remove the deployment");
    CLI::Option *apply = command.add_flag_callback(
        "--apply", [&applies = flags->applies] { applies = true; }, "Start it; the default for Compose");
    command
        .add_flag_callback(
            "--no-apply", [&applies = flags->applies] { applies = false; },
            "Only write the files; the default for Kubernetes")
        ->excludes(apply->excludes(down), down);
    command.add_flag_callback(
        "--no-wait", [&request] { request.waits = false; }, "Do not wait for the replicas");
    declareReplicaOptions(command, *flags);
    flags->composeOnly = {
        addText(command, "--host", request.host, "Compose: the address to listen on; 127.0.0.1 by default"),
        addText(command, "--proxy-image", request.proxyImage,
                std::string("Compose: an image of HAProxy; ") + DeployRequest::usualProxy + " by default")};
    flags->kubernetesOnly = {
        addText(command, "--context", request.context, "Kubernetes: kubectl's context"),
        addText(command, "--namespace", request.kubeNamespace, "Kubernetes: the namespace"),
        command.add_option(
            "--max-replicas", request.mostReplicas,
            "Kubernetes: the most that the autoscaler runs; four times --replicas by default")};
    command.footer("Example: envctl deploy openenv-maze --replicas 3 --port 8000");
    command.callback([flags, &action] { action = [flags] { return deploy(*flags); }; });
}

} // namespace es::cli
