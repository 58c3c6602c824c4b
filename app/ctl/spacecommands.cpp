#include "commands.h"
#include "terminal.h"

#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/waiting.h"
#include "core/hub/download.h"
#include "core/hub/fork.h"
#include "core/hub/logstream.h"
#include "core/operations/hubfields.h"
#include "core/project/repoid.h"

#include <QCoreApplication>
#include <QTimer>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct SpaceFlags
{
    HubAccess access;
    QString id;
    HubClient::Search search;
    SpaceSettings settings;
    /// The copy's id, or the folder to download into.
    QString target;
    bool isAboutBuild = false;
    bool follows = false;
};

using SpaceWork = Task<> (*)(HubClient *, SpaceFlags);

Task<> searchSpaces(HubClient *hub, SpaceFlags flags)
{
    ES_TRY_VALUE(const std::vector<SpaceInfo> spaces, hub->search(flags.search));
    for (const SpaceInfo &space : spaces)
        printResult(withoutControls(compose("%1\t%2\t%3\t%4", space.id, space.runtime.stageText(),
                                            counted(space.likes, "like"), space.description)));
    if (spaces.empty())
        printProgress("No Space with the tag openenv matches.");
    co_return {};
}

Task<> showStatus(HubClient *hub, SpaceFlags flags)
{
    ES_TRY_VALUE(const SpaceInfo space, hub->info(flags.id));
    const auto print = [](const char *name, const QString &value) {
        if (!value.isEmpty())
            printResult(withoutControls(compose("%1: %2", name, value)));
    };
    print("status", space.runtime.stageText());
    print("error", space.runtime.errorMessage);
    print("visibility", space.visibility());
    print("hardware", space.runtime.hardware);
    print("commit", space.sha);
    print("page", hub->access().pageOf(Repo::space(space.id)).toString());
    print("url", space.host.toString());
    print("image", space.image());
    co_return {};
}

Task<> showLogs(HubClient *hub, SpaceFlags flags)
{
    LogStream log(hub->access(), flags.id,
                  flags.isAboutBuild ? LogStream::Kind::Build : LogStream::Kind::Run);
    QObject::connect(&log, &LogStream::lineRead,
                     [](const QString &line) { printResult(withoutControls(line)); });
    if (!flags.follows)
        log.stopWhenQuiet();
    ES_RETURN(untilStopped(hub->stopToken(), log.read()));
}

Task<> restartSpace(HubClient *hub, SpaceFlags flags)
{
    ES_TRY(hub->restart(flags.id, flags.isAboutBuild));
    ES_RETURN(showStatus(hub, flags));
}

Task<> pauseSpace(HubClient *hub, SpaceFlags flags)
{
    ES_TRY(hub->pause(flags.id));
    ES_RETURN(showStatus(hub, flags));
}

Task<> downloadProject(HubClient *hub, SpaceFlags flags)
{
    const QString folder =
        absolutePath((flags.target.isEmpty() ? "." : flags.target) + '/' + flags.id.section('/', 1));
    const auto print = [](const QString &path, qint64 fetched, qint64 total) {
        printProgress(compose("%1/%2 %3", fetched, total, path));
    };
    ES_TRY(downloadSpace(hub, flags.id, folder, print));
    printResult(folder);
    co_return {};
}

Task<> forkProject(HubClient *hub, SpaceFlags flags)
{
    ES_TRY_VALUE(const ForkedSpace copy, forkSpace(hub, flags.id, flags.target, flags.settings));
    printProgress(
        compose("%1 Once the Hub has built it, play it with: envctl play hub:%2", copy.account(), copy.id));
    printResult(hub->access().pageOf(Repo::space(copy.id)).toString());
    co_return {};
}

/// Runs `work` until it is done or Ctrl+C has cancelled it, and returns the exit code.
int runWithHub(const SpaceFlags &flags, SpaceWork work)
{
    std::stop_source stop;
    HubClient hub(flags.access, stop.get_token());
    QObject::connect(&hub, &HubHttp::noted, printProgress);
    platform::onStopSignal(&hub, [&stop](platform::StopSignal) { stop.request_stop(); });
    TaskSlot working;
    QTimer::singleShot(0, &hub, [&] {
        working.start(work(&hub, flags), [&stop](const Result<> &outcome) {
            const int code = exitCodeOf(outcome);
            QCoreApplication::exit(!outcome && stop.stop_requested() ? Interrupted : code);
        });
    });
    return QCoreApplication::exec();
}

/// Makes `command` do `work` on the Space that it is given, unless it takes none.
void declareWork(CLI::App &command, Action &action, const std::shared_ptr<SpaceFlags> &flags, SpaceWork work,
                 const std::string &example, Fields fields = {})
{
    const auto readId = [flags](const QString &text) {
        return parseSpaceId(text).map([&](const QString &id) { flags->id = id; });
    };
    if (work != searchSpaces)
        fields.prepend(
            Field{"SPACE", "OWNER/NAME, or the address of its page", Field::Arity::One, readId}.required());
    declareVerb(command, action, fields + hubFields(flags->access), example,
                [flags, work] { return runWithHub(*flags, work); });
}

} // namespace

void declareFork(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<SpaceFlags>();
    declareWork(command, action, flags, forkProject, "fork my-org/lava-maze",
                Fields{textField("-r,--repo-id", flags->target,
                                 "The copy, as OWNER/NAME or NAME; the same name by default")}
                    + settingFields(flags->settings, "--set-env,-e", "-s,--set-secret,--secret"));
}

void declareSpace(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<SpaceFlags>();
    const auto add = [&](const std::string &name, const char *help, SpaceWork work,
                         const std::string &arguments, const Fields &fields = {}) {
        declareWork(*command.add_subcommand(name, help), action, flags, work,
                    "space " + name + ' ' + arguments, fields);
    };
    add("search", "List OpenEnv Spaces, the most liked first", searchSpaces, "maze",
        {textField("WORDS", flags->search.words, "Text to look for in the Spaces' names"),
         textField("--owner", flags->search.owner, "Only this user's or organisation's"),
         numberField("--limit", flags->search.most, {1, 1000}, "At most this many").showingDefault()});
    add("status", "Show what a Space is doing", showStatus, "my-org/lava-maze");
    add("logs", "Print the log of a Space of yours", showLogs, "my-org/lava-maze --build",
        {switchField("--build", flags->isAboutBuild, "Print the build log instead of the app's"),
         switchField("-f,--follow", flags->follows, "Follow the log until it ends")});
    add("restart", "Restart a Space of yours, also a paused one", restartSpace, "my-org/lava-maze",
        {switchField("--rebuild", flags->isAboutBuild, "Build it again from scratch")});
    add("pause", "Pause a Space of yours", pauseSpace, "my-org/lava-maze");
    add("download", "Write a Space's files as a project", downloadProject, "my-org/lava-maze",
        {textField("-o,--output-dir", flags->target, "Where its folder goes; the current one by default")});
    command.require_subcommand(1);
    command.footer("Example: envctl space search maze");
}

} // namespace es::cli
