#include "commands.h"
#include "options.h"
#include "runoutput.h"

#include "app/host/builtins.h"
#include "core/base/text.h"
#include "core/eval/runepisodes.h"
#include "core/eval/runreport.h"

#include <CLI/CLI.hpp>

#include <QFileInfo>

namespace es::cli {

namespace {

struct RunsFlags
{
    QString run;
    QString other;
    bool printsJson = false;
    QString csvPath;
    std::uint64_t seed = 0;
    QString episodePath;
};

Result<> listRuns(const RunsFlags & /*flags*/)
{
    const QStringList folders = RunHeader::foldersIn(RunHeader::defaultLibrary());
    if (folders.isEmpty())
        printProgress("There is no run yet. Try: envctl eval grid_world --policy random");
    for (const QString &folder : folders) {
        const Result<RunHeader> header = RunHeader::read(folder);
        const QString summary =
            header ? compose("%1  %2", shortened(header->caption(), 60),
                             EvalRun::isBeingPlayed(folder) ? "running" : storedScoreText(*header))
                   : header.error().message;
        printResult(withoutControls(compose("%1  %2", QFileInfo(folder).fileName(), summary)));
    }
    return {};
}

Result<> showRun(const RunsFlags &flags)
{
    return openStoredRun(flags.run).and_then([&](const SharedRun &run) {
        const Scores scores = Scores::of(*run);
        printCautions(cautionsOf(*run, scores));
        if (flags.printsJson)
            printResult(evalResultText(*run, scores));
        else
            printScores(*run, scores);
        return flags.csvPath.isEmpty()
                   ? Result<>()
                   : writeFileInPieces(flags.csvPath, std::bind_front(writeRunCsv, std::cref(*run)));
    });
}

Result<> compareRuns(const RunsFlags &flags)
{
    const Result<SharedRun> before = openStoredRun(flags.run);
    const Result<SharedRun> after = before ? openStoredRun(flags.other) : before;
    return after.and_then([&](const SharedRun &later) -> Result<> {
        const RunComparison comparison = RunComparison::of(**before, *later);
        printCautions(comparison.warnings);
        if (comparison.pairs.empty())
            return fail(ErrorCode::Mismatch, comparison.verdictText(), "Play both from the same --seed.");
        if (flags.printsJson)
            printResult(jsonText(comparison.toJson(), 2));
        else
            printComparison(comparison);
        return {};
    });
}

Result<> saveRunEpisode(const RunsFlags &flags)
{
    return openStoredRun(flags.run).and_then([&](const SharedRun &run) -> Result<> {
        const Outcome *outcome = run->findBySeed(flags.seed);
        if (!outcome)
            return fail(ErrorCode::NotFound, compose("The run has no episode with the seed %1.", flags.seed));
        return RunEpisodes(*run, builtIns()).read(*outcome).and_then([&](const SharedEpisode &episode) {
            return episode->writeCopy(flags.episodePath);
        });
    });
}

} // namespace

void declareRuns(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<RunsFlags>();
    const auto choose = [flags, &action](Result<> (*work)(const RunsFlags &)) {
        action = [flags, work] {
            const Result<> outcome = work(*flags);
            return outcome ? Success : report(outcome.error());
        };
    };
    const auto add = [&](const std::string &name, const char *help, const char *example,
                         Result<> (*work)(const RunsFlags &)) -> CLI::App & {
        return *command.add_subcommand(name, help)
                    ->footer("Example: envctl runs " + name + example)
                    ->callback([choose, work] { choose(work); });
    };
    const char *runHelp = "A run's folder, its name, or latest";
    add("list", "List the stored runs", "", listRuns);

    CLI::App &show = add("show", "Print a run's scores", " latest --csv scores.csv", showRun);
    addText(show, "RUN", flags->run, runHelp)->required();
    show.add_flag("--json", flags->printsJson, "Print an EvalResult");
    addText(show, "--csv", flags->csvPath, "Write one row an episode")->type_name("FILE");

    CLI::App &compare =
        add("compare", "Give the difference between two runs, paired by seed", " before after", compareRuns);
    addText(compare, "BEFORE", flags->run, runHelp)->required();
    addText(compare, "AFTER", flags->other, runHelp)->required();
    compare.add_flag("--json", flags->printsJson, "Print it as JSON");

    CLI::App &episode =
        add("episode", "Save one of a run's episodes as a file", " latest 7 seven.jsonl", saveRunEpisode);
    addText(episode, "RUN", flags->run, runHelp)->required();
    episode.add_option("SEED", flags->seed, "The episode's seed")->required();
    addText(episode, "FILE", flags->episodePath, "Where to save it")->required();

    command.require_subcommand(0, 1);
    command.footer("Example: envctl runs compare before after");
    command.callback([&command, choose] {
        if (command.get_subcommands().empty())
            choose(listRuns);
    });
}

} // namespace es::cli
