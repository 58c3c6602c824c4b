#include "commands.h"
#include "episodeflags.h"
#include "targetrun.h"

#include "core/base/text.h"
#include "core/episode/kept.h"
#include "core/episode/library.h"
#include "core/shapes/captions.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct TestFlags
{
    std::string folder = ".";
    bool accepts = false;
    IgnoreFlags ignore;
    ConnectionFlags connection;
};

QString returnOf(const Episode &episode)
{
    return rewardCaption(episode.isEmpty() ? 0 : episode.facts(episode.stepCount()).total);
}

/// Whether it counts as passed.
bool settle(const KeptResult &result, bool accepts)
{
    const QString name = EpisodeLibrary::nameOf(result.path);
    const bool isAccepted = !result.outcome && accepts && result.canBeAccepted;
    const Result<> outcome = isAccepted ? keepEpisode(*result.replayed, result.path) : result.outcome;
    printResult(compose("%1 %2",
                        !outcome     ? "failed  "
                        : isAccepted ? "accepted"
                                     : "passed  ",
                        jsonText(name.toStdString())));
    if (!outcome)
        report({outcome.error().code, outcome.error().message,
                result.canBeAccepted ? "If that is right, run this with --accept." : ""});
    if (outcome && isAccepted && returnOf(*result.kept) != returnOf(*result.replayed)) {
        printProgress(compose("warning: Its return was %1, and is now %2.", returnOf(*result.kept),
                              returnOf(*result.replayed)));
    }
    return outcome.has_value();
}

int testProject(const TestFlags &flags)
{
    const Result<Project> project =
        Target::parse(toQString(flags.folder), {}).and_then([](const Target &target) {
            return Project::open(target.location);
        });
    if (!project)
        return report(project.error());
    const QStringList paths = keptEpisodes(project->folder);
    if (paths.isEmpty()) {
        return report({ErrorCode::NotFound, "The project keeps no episodes.",
                       "Use Keep as test in the desktop, or envctl play --keep NAME.",
                       keptFolder(project->folder)});
    }
    TargetRun run;
    run.secrets()->readVariables();
    if (const Result<> prepared = run.prepare(project->folder, flags.connection, RunPurpose::Scoring);
        !prepared)
        return report(prepared.error());
    IgnoreRules ignored = flags.ignore.rules();
    ignored.paths += project->ignoredAfterEdit();
    bool allPassed = true;
    return run.run([&](EnvClient &client, const EpisodeHeader &header) {
        checkKeptEpisodes(
            client, header, run.secrets(), paths, ignored,
            [&](const KeptResult &result) { allPassed = settle(result, flags.accepts) && allPassed; },
            [&] { run.finish(allPassed ? Success : FailedOperation); });
    });
}

} // namespace

void declareTest(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<TestFlags>();
    command.add_option("DIR", flags->folder, "The project")->capture_default_str();
    command.add_flag("--accept", flags->accepts, "Keep what each episode gives now in its place");
    flags->ignore.declare(command);
    flags->connection.declare(command);
    command.footer("Example: envctl test my_game");
    command.callback([flags, &action] { action = [flags] { return testProject(*flags); }; });
}

} // namespace es::cli
