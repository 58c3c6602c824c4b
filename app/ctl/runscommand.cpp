#include "commands.h"
#include "runoutput.h"
#include "terminal.h"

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
    ES_ASSIGN_OR_RETURN(const SharedRun run, openStoredRun(flags.run));
    const Scores scores = Scores::of(*run);
    printCautions(cautionsOf(*run, scores));
    if (flags.printsJson)
        printResult(evalResultText(*run, scores));
    else
        printScores(*run, scores);
    return flags.csvPath.isEmpty()
               ? Result<>()
               : writeFileInPieces(flags.csvPath, std::bind_front(writeRunCsv, std::cref(*run)));
}

Result<> compareRuns(const RunsFlags &flags)
{
    ES_ASSIGN_OR_RETURN(const SharedRun before, openStoredRun(flags.run));
    ES_ASSIGN_OR_RETURN(const SharedRun after, openStoredRun(flags.other));
    const RunComparison comparison = RunComparison::of(*before, *after);
    printCautions(comparison.warnings);
    if (comparison.pairs.empty())
        return fail(ErrorCode::Mismatch, comparison.verdictText(), "Play both from the same --seed.");
    if (flags.printsJson)
        printResult(jsonText(comparison.toJson(), 2));
    else
        printComparison(comparison);
    return {};
}

Result<> saveRunEpisode(const RunsFlags &flags)
{
    ES_ASSIGN_OR_RETURN(const SharedRun run, openStoredRun(flags.run));
    const Outcome *outcome = run->findBySeed(flags.seed);
    if (!outcome)
        return fail(ErrorCode::NotFound, compose("The run has no episode with the seed %1.", flags.seed));
    ES_ASSIGN_OR_RETURN(const SharedEpisode episode, RunEpisodes(*run, builtIns()).read(*outcome));
    return episode->writeCopy(flags.episodePath);
}

} // namespace

void declareRuns(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<RunsFlags>();
    const auto add = [&](const std::string &name, const char *help, const char *example,
                         Result<> (*work)(const RunsFlags &), const Fields &fields) {
        declareVerb(*command.add_subcommand(name, help), action, fields, "runs " + name + example,
                    [flags, work] { return exitCodeOf(work(*flags)); });
    };
    const auto runField = [](const char *name, QString &run) {
        return textField(name, run, "A run's folder, its name, or latest").required();
    };
    const auto readSeed = [flags](const QString &text) -> Result<> {
        bool isNumber = false;
        flags->seed = text.toULongLong(&isNumber);
        return isNumber ? Result<>()
                        : fail(ErrorCode::Usage, compose("SEED needs a whole number, not \"%1\".", text));
    };
    add("list", "List the stored runs", "", listRuns, {});
    add("show", "Print a run's scores", " latest --csv scores.csv", showRun,
        {runField("RUN", flags->run), switchField("--json", flags->printsJson, "Print an EvalResult"),
         textField("--csv", flags->csvPath, "Write one row an episode").ofType("FILE")});
    add("compare", "Give the difference between two runs, paired by seed", " before after", compareRuns,
        {runField("BEFORE", flags->run), runField("AFTER", flags->other),
         switchField("--json", flags->printsJson, "Print it as JSON")});
    add("episode", "Save one of a run's episodes as a file", " latest 7 seven.jsonl", saveRunEpisode,
        {runField("RUN", flags->run),
         Field{"SEED", "The episode's seed", Field::Arity::One, readSeed}.ofType("INT").required(),
         textField("FILE", flags->episodePath, "Where to save it").required()});

    command.require_subcommand(0, 1);
    command.footer("Example: envctl runs compare before after");
    command.callback([&command, &action] {
        if (command.get_subcommands().empty())
            action = [] { return exitCodeOf(listRuns({})); };
    });
}

} // namespace es::cli
