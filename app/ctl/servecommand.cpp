#include "commands.h"
#include "terminal.h"

#include "app/host/servecommand.h"
#include "core/base/platform.h"
#include "core/base/waiting.h"
#include "core/devtools/pythontool.h"
#include "core/operations/targetfields.h"
#include "core/runner/sourcewatcher.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct CtlServeFlags : ServeFlags
{
    bool reloads = false;
    std::optional<int> debugPort;
    TargetSpec spec;
};

int serveLevelWithReload(const Target &target, const ServerOptions &options)
{
    SourceWatcher watcher;
    watcher.setEager(true);
    watcher.watch(target);
    RunningTarget level({.target = target, .options = {.server = options, .needsUrl = true}});
    if (const Result<> served = level.load(); !served)
        return report(served.error());
    QObject::connect(&watcher, &SourceWatcher::changed, &level, [&] {
        exitCodeOf(level.load().map([&] { announceServing(target.shortName(), level.url(), options); }));
    });
    platform::holdStopSignals();
    announceServing(target.shortName(), level.url(), options);
    return serveUntilStopped(*level.server(), options);
}

TargetSpec servedProject(const Target &target, const CtlServeFlags &flags, const ServerOptions &server)
{
    TargetSpec spec = flags.spec;
    spec.target = target;
    spec.connection.startTime = {};
    RunOptions &options = spec.options;
    options.server = server;
    options.audience = RunOptions::Audience::Unattended;
    options.mostWorkers = limits::workers;
    options.expectsRestarts = flags.reloads;
    if (!server.token.isEmpty())
        spec.secrets.set("token", server.token.toStdString());
    for (const auto &[name, value] :
         {std::pair("MAX_CONCURRENT_ENVS", flags.maxSessions), {"OPENENV_MODE", flags.mode}}) {
        if (!value.empty())
            options.variables.insert(name, toQString(value));
    }
    if (flags.webInterface)
        options.variables.insert("ENABLE_WEB_INTERFACE", "true");
    return spec;
}

/// Installs debugpy if that is needed.
Result<RunOptions::Debugger> debuggerOn(int port)
{
    class Installation : public Job
    {
    public:
        QString environment;

    private:
        Task<> run() override
        {
            const auto announce = [](const QString &activity) { printProgress(activity + "…"); };
            ES_TRY_VALUE(environment, untilStopped(stopToken(), environmentWith(debugpyTool, announce)));
            co_return {};
        }
    } job;
    return awaitJob(job).map([&] {
        printProgress(
            compose("debugpy listens on 127.0.0.1:%1. Any user of this machine can run code there.", port));
        return RunOptions::Debugger{job.environment, static_cast<quint16>(port), true};
    });
}

int serveProject(const Target &target, const CtlServeFlags &flags, const ServerOptions &server)
{
    TargetSpec spec = servedProject(target, flags, server);
    const Result<std::optional<int>> workers = flags.chosenWorkers();
    if (!workers)
        return report(workers.error());
    spec.options.workers = *workers;
    if (flags.debugPort) {
        if (workers->value_or(1) > 1)
            return report({ErrorCode::Usage, "--debug needs a single worker."});
        const Result<RunOptions::Debugger> debugger = debuggerOn(*flags.debugPort);
        if (!debugger)
            return report(debugger.error());
        spec.options.debugger = *debugger;
        spec.options.workers = 1;
    }
    askAboutSecrets(spec);
    RunningTarget running(spec);
    printLogOf(running);
    if (const Result<> prepared = running.setUp(RunPurpose::Scoring); !prepared)
        return report(prepared.error());

    SourceWatcher watcher;
    std::optional<int> exitCode;
    const auto finish = [&](int code) {
        exitCode = exitCode.value_or(code);
        running.stop();
    };
    QObject::connect(&running, &RunningTarget::ready,
                     [&] { announceServing(target.shortName(), running.url(), server); });
    QObject::connect(&running, &RunningTarget::stopped, [&] { QCoreApplication::exit(*exitCode); });
    QObject::connect(&running, &RunningTarget::failed, [&](const Error &error) {
        const int code = report(error);
        // No save can free a port.
        if (!flags.reloads || error.code == ErrorCode::Unavailable)
            finish(code);
        else
            printProgress("Waiting for a save.");
    });
    if (flags.reloads) {
        watcher.watch(target);
        QObject::connect(&running, &RunningTarget::fileUsed, &watcher, &SourceWatcher::noteUse);
        QObject::connect(&watcher, &SourceWatcher::changed, &running, [&](const QStringList &files) {
            if (exitCode)
                return;
            printProgress(compose("%1 has changed.", files.first().section('/', -1)));
            running.start(files);
        });
    }
    quitOnStopSignal(
        [&](std::function<void()> drained) {
            watcher.disconnect(&running);
            if (Server *own = running.server())
                drainServer(*own, server.drainTime, drained);
            else
                running.drain(std::move(drained));
        },
        finish);
    running.start();
    return QCoreApplication::exec();
}

int serve(const CtlServeFlags &flags)
{
    const Result<Target> target = Target::parse(toQString(flags.target), namesOf(builtIns()));
    const Result<ServerOptions> options = flags.options();
    if (!options)
        return report(options.error());
    if (flags.healthCheck || !target)
        return serveNative(flags, *options);
    const std::optional<Project> project = target->readProject();
    if (flags.debugPort && (!project || project->kind != Project::Kind::Python))
        return report({ErrorCode::Usage, "--debug is for Python projects."});
    if (project && project->hasCode())
        return serveProject(*target, flags, *options);
    if (!flags.reloads)
        return serveNative(flags, *options);
    if (!target->isEditable())
        return report({ErrorCode::Usage, "--reload needs a project or a level file, which can be saved."});
    return serveLevelWithReload(*target, *options);
}

} // namespace

void declareServe(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<CtlServeFlags>();
    flags->declare(command);
    declareVerb(
        command, action,
        Fields{switchField("--reload", flags->reloads, "Start again on the same port after each save"),
               numberField("--debug", flags->debugPort, {1, 65535},
                           "Let an editor attach to debugpy on this port of 127.0.0.1")
                   .ofType("PORT")}
            + variableFields(flags->spec),
        "serve my_game --port 8000 --reload", [flags] { return serve(*flags); });
}

} // namespace es::cli
