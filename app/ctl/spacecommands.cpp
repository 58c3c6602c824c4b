#include "commands.h"
#include "hubflags.h"
#include "options.h"

#include "core/base/files.h"
#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/hub/download.h"
#include "core/hub/fork.h"
#include "core/hub/logstream.h"
#include "core/project/repoid.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct SpaceFlags
{
    HubFlags hub;
    QString id;
    HubClient::Search search;
    SettingFlags settings;
    /// The copy's id, or the folder to download into.
    QString target;
    bool isAboutBuild = false;
    bool follows = false;
};

using SpaceWork = void (*)(HubClient &, const SpaceFlags &, const Callback<> &);

void searchSpaces(HubClient &hub, const SpaceFlags &flags, const Callback<> &done)
{
    hub.search(flags.search, onSuccess(done, [done](const std::vector<SpaceInfo> &spaces) {
                   for (const SpaceInfo &space : spaces)
                       printResult(
                           withoutControls(compose("%1\t%2\t%3\t%4", space.id, space.runtime.stageText(),
                                                   counted(space.likes, "like"), space.description)));
                   if (spaces.empty())
                       printProgress("No Space with the tag openenv matches.");
                   done({});
               }));
}

void showStatus(HubClient &hub, const SpaceFlags &flags, const Callback<> &done)
{
    hub.info(flags.id, onSuccess(done, [&hub, done](const SpaceInfo &space) {
                 for (const auto &[name, value] :
                      {std::pair("status", space.runtime.stageText()),
                       {"error", space.runtime.errorMessage},
                       {"visibility", space.visibility()},
                       {"hardware", space.runtime.hardware},
                       {"commit", space.sha},
                       {"page", hub.access().pageOf(Repo::space(space.id)).toString()},
                       {"url", space.host.toString()},
                       {"image", space.image()}}) {
                     if (!value.isEmpty())
                         printResult(withoutControls(compose("%1: %2", name, value)));
                 }
                 done({});
             }));
}

void showLogs(HubClient &hub, const SpaceFlags &flags, const Callback<> &done)
{
    auto *log = new LogStream(hub.access(), flags.id,
                              flags.isAboutBuild ? LogStream::Kind::Build : LogStream::Kind::Run, &hub);
    QObject::connect(log, &LogStream::lineRead,
                     [](const QString &line) { printResult(withoutControls(line)); });
    QObject::connect(log, &LogStream::ended, [log, done] { done(log->outcome()); });
    QObject::connect(&hub, &HubHttp::cancelled, log,
                     [done] { done(fail(ErrorCode::Cancelled, "Stopped.")); });
    if (!flags.follows)
        log->stopWhenQuiet();
}

void restartSpace(HubClient &hub, const SpaceFlags &flags, const Callback<> &done)
{
    hub.restart(flags.id, flags.isAboutBuild,
                onSuccess(done, [&hub, flags, done] { showStatus(hub, flags, done); }));
}

void pauseSpace(HubClient &hub, const SpaceFlags &flags, const Callback<> &done)
{
    hub.pause(flags.id, onSuccess(done, [&hub, flags, done] { showStatus(hub, flags, done); }));
}

void downloadProject(HubClient &hub, const SpaceFlags &flags, const Callback<> &done)
{
    const QString folder =
        absolutePath((flags.target.isEmpty() ? "." : flags.target) + '/' + flags.id.section('/', 1));
    downloadSpace(
        hub, flags.id, folder,
        [](const QString &path, qint64 fetched, qint64 total) {
            printProgress(compose("%1/%2 %3", fetched, total, path));
        },
        onSuccess(done, [folder, done] {
            printResult(folder);
            done({});
        }));
}

void forkProject(HubClient &hub, const SpaceFlags &flags, const Callback<> &done)
{
    const Result<SpaceSettings> settings = flags.settings.settings();
    if (!settings)
        return done(Failure(settings.error()));
    forkSpace(hub, flags.id, flags.target, *settings, onSuccess(done, [&hub, done](const ForkedSpace &copy) {
                  printProgress(compose("%1 Once the Hub has built it, play it with: envctl play hub:%2",
                                        copy.account(), copy.id));
                  printResult(hub.access().pageOf(Repo::space(copy.id)).toString());
                  done({});
              }));
}

/// Makes `command` do `work` on the Space that it is given, unless it takes none.
std::shared_ptr<SpaceFlags> declareWork(CLI::App &command, Action &action, SpaceWork work,
                                        const std::string &example)
{
    const auto flags = std::make_shared<SpaceFlags>();
    const bool takesSpace = work != searchSpaces;
    if (takesSpace)
        addText(command, "SPACE", flags->id, "OWNER/NAME, or the address of its page")->required();
    flags->hub.declare(command);
    command.footer("Example: envctl " + example);
    command.callback([flags, work, takesSpace, &action] {
        action = [flags, work, takesSpace] {
            const Result<QString> id = takesSpace ? parseSpaceId(flags->id) : QString();
            if (!id)
                return report(id.error());
            flags->id = *id;
            return runWithHub(flags->hub,
                              [&](HubClient &hub, const Callback<> &done) { work(hub, *flags, done); });
        };
    });
    return flags;
}

} // namespace

void declareFork(CLI::App &command, Action &action)
{
    const auto flags = declareWork(command, action, forkProject, "fork my-org/lava-maze");
    addText(command, "-r,--repo-id", flags->target,
            "The copy, as OWNER/NAME or NAME; the same name by default");
    flags->settings.declare(command, "-e,--set-env", "-s,--set-secret,--secret");
}

void declareSpace(CLI::App &command, Action &action)
{
    constexpr int mostListed = 1000;
    CLI::App &search = *command.add_subcommand("search", "List OpenEnv Spaces, the most liked first");
    HubClient::Search &wanted = declareWork(search, action, searchSpaces, "space search maze")->search;
    addText(search, "WORDS", wanted.words, "To look for in their names");
    addText(search, "--owner", wanted.owner, "Only this user's or organisation's");
    search.add_option("--limit", wanted.most, "At most this many")
        ->check(CLI::Range(1, mostListed))
        ->capture_default_str();

    declareWork(*command.add_subcommand("status", "Show what a Space is doing"), action, showStatus,
                "space status my-org/lava-maze");

    CLI::App &logs = *command.add_subcommand("logs", "Print the log of a Space of yours");
    const auto logFlags = declareWork(logs, action, showLogs, "space logs my-org/lava-maze --build");
    logs.add_flag("--build", logFlags->isAboutBuild, "Of its build, and not of its app");
    logs.add_flag("-f,--follow", logFlags->follows, "Go on until it ends");

    CLI::App &restart = *command.add_subcommand("restart", "Restart a Space of yours, also a paused one");
    restart.add_flag(
        "--rebuild",
        declareWork(restart, action, restartSpace, "space restart my-org/lava-maze")->isAboutBuild,
        "Build it again from nothing");

    declareWork(*command.add_subcommand("pause", "Pause a Space of yours"), action, pauseSpace,
                "space pause my-org/lava-maze");

    CLI::App &download = *command.add_subcommand("download", "Write a Space's files as a project");
    addText(download, "-o,--output-dir",
            declareWork(download, action, downloadProject, "space download my-org/lava-maze")->target,
            "Where its folder goes; the current one by default");
    command.require_subcommand(1);
    command.footer("Example: envctl space search maze");
}

} // namespace es::cli
