#include "commands.h"
#include "targetrun.h"

#include "app/host/builtins.h"
#include "app/host/servecommand.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/runner/nativerunner.h"
#include "core/runner/projectrunner.h"
#include "core/runner/sourcewatcher.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct CtlServeFlags : ServeFlags
{
    bool reloads = false;
    RunFlags run;
};

int serveLevelWithReload(const Target &target, const ServerOptions &options)
{
    SourceWatcher watcher;
    watcher.setEager(true);
    watcher.watch(target);
    const Result<SharedEnvironment> first = loadNative(target, {});
    if (!first)
        return report(first.error());
    NativeRunner runner(*first, {}, nullptr);
    if (const Result<> served = runner.serve(options); !served)
        return report(served.error());
    QObject::connect(&watcher, &SourceWatcher::changed, &runner, [&] {
        const Result<SharedEnvironment> saved = loadNative(target, {});
        if (!saved)
            return void(report(saved.error()));
        runner.replaceEnvironment(*saved);
        announceServing(target.shortName(), runner.url(), options);
    });
    platform::holdStopSignals();
    announceServing(target.shortName(), runner.url(), options);
    return serveUntilStopped(*runner.server(), options);
}

int serveProject(const Target &target, const Project &project, const CtlServeFlags &flags,
                 const ServerOptions &server)
{
    Secrets secrets;
    Result<RunOptions> options = flags.run.options(secrets);
    if (!options)
        return report(options.error());
    if (const Result<> prepared = setUpAtTerminal(target, RunPurpose::Scoring, *options, secrets); !prepared)
        return report(prepared.error());
    options->server = server;
    options->isOperated = true;
    if (!server.token.isEmpty())
        secrets.set("token", server.token.toStdString());
    options->expectsRestarts = flags.reloads;
    for (const auto &[name, value] :
         {std::pair("MAX_CONCURRENT_ENVS", flags.maxSessions), {"OPENENV_MODE", flags.mode}}) {
        if (!value.empty())
            options->variables.insert(name, toQString(value));
    }
    if (flags.webInterface)
        options->variables.insert("ENABLE_WEB_INTERFACE", "true");
    if (project.kind == Project::Kind::Python && server.idleTime != limits::idleTime)
        printProgress("warning: --idle-timeout has no effect on a Python project, whose app decides that.");
    if (project.kind == Project::Kind::Python && server.threads > 0)
        printProgress("warning: --threads has no effect on a Python project.");

    SourceWatcher watcher;
    const Owned<ProjectRunner> created = ProjectRunner::create(project, *options, {.startTime = {}}, qApp);
    ProjectRunner *runner = created.get();
    std::optional<int> exitCode;
    const auto finish = [&](int code) {
        if (!std::exchange(exitCode, exitCode.value_or(code)))
            runner->stop();
    };
    followRunner(*runner, secrets);
    QObject::connect(runner, &Runner::ready,
                     [&] { announceServing(target.shortName(), runner->url(), server); });
    QObject::connect(runner, &Runner::stopped, [&] { QCoreApplication::exit(*exitCode); });
    QObject::connect(runner, &Runner::failed, [&](const Error &error) {
        const int code = report(secrets.scrubbed(error));
        // No save can free a port.
        if (!flags.reloads || error.code == ErrorCode::Unavailable)
            finish(code);
        else
            printProgress("Waiting for a save.");
    });
    if (flags.reloads) {
        watcher.watch(target);
        QObject::connect(runner, &ProjectRunner::fileUsed, &watcher, &SourceWatcher::noteUse);
        QObject::connect(&watcher, &SourceWatcher::changed, runner, [&](const QStringList &files) {
            if (exitCode)
                return;
            printProgress(compose("%1 has changed.", files.first().section('/', -1)));
            runner->restart(files);
        });
    }
    quitOnStopSignal(
        [&](std::function<void()> drained) {
            watcher.disconnect(runner);
            runner->drain(std::move(drained));
        },
        finish);
    runner->start();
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
    if (const Result<Project> project = Project::open(target->location);
        target->kind == Target::Kind::Project && project && project->hasCode())
        return serveProject(*target, *project, flags, *options);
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
    command.add_flag("--reload", flags->reloads, "Start again on the same port after each save");
    flags->run.declare(command);
    command.footer("Example: envctl serve my_game --port 8000 --reload");
    command.callback([flags, &action] { action = [flags] { return serve(*flags); }; });
}

} // namespace es::cli
