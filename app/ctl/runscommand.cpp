#include "commands.h"
#include "runoutput.h"
#include "terminal.h"

#include "app/host/builtins.h"
#include "core/base/text.h"
#include "core/eval/runepisodes.h"
#include "core/eval/runreport.h"
#include "core/eval/taskreport.h"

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
    QString field;
    QList<TaskScore::Group> groups;
    QString task;
    qint64 rollout = 0;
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
    if (!flags.field.isEmpty())
        ES_RETURN_IF_FAILED(printBreakdown(*run, scores, flags.field));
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
        return fail(ErrorCode::Mismatch, comparison.verdictText(),
                    "Play both from the same --seed, or on the same tasks.");
    if (flags.printsJson)
        printResult(jsonText(comparison.toJson(), 2));
    else
        printComparison(comparison);
    return {};
}

Result<> printRunTasks(const RunsFlags &flags)
{
    return openStoredRun(flags.run).map(
        [&](const SharedRun &run) { writeRunTaskLines(*run, flags.groups, printOutput); });
}

Result<> saveRunEpisode(const RunsFlags &flags)
{
    ES_ASSIGN_OR_RETURN(const SharedRun run, openStoredRun(flags.run));
    const qint64 first = run->firstEpisodeOf(flags.task);
    const Outcome *outcome =
        first < 0 || flags.rollout >= run->settings().rollouts ? nullptr : run->find(first + flags.rollout);
    if (!outcome)
        return fail(ErrorCode::NotFound,
                    compose("The run has no episode with the %1 %2%3.",
                            run->settings().hasTasks() ? "task" : "seed", flags.task,
                            flags.rollout > 0 ? compose(" and the rollout %1", flags.rollout) : QString()));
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
    const QStringList groupNames{"never", "always", "signal"};
    const auto readGroup = [flags, groupNames](const QString &name) {
        flags->groups.append(static_cast<TaskScore::Group>(groupNames.indexOf(name)));
        return Result<>();
    };
    add("list", "List the stored runs", "", listRuns, {});
    add("show", "Print a run's scores", " latest --csv scores.csv", showRun,
        {runField("RUN", flags->run), switchField("--json", flags->printsJson, "Print an EvalResult"),
         textField("--by", flags->field, "Break the scores down by this field of the tasks")
             .ofType("FIELD")
             .excluding({"--json"}),
         textField("--csv", flags->csvPath, "Write one row an episode").ofType("FILE")});
    add("tasks", "Print a run's tasks with their scores, as JSONL", " latest --only signal > train.jsonl",
        printRunTasks,
        {runField("RUN", flags->run),
         Field{"--only", "Only the tasks that are never solved, always solved, or give a signal",
               Field::Arity::Many, readGroup}
             .oneOf(groupNames)});
    add("compare", "Give the difference between two runs, paired by task or seed", " before after",
        compareRuns,
        {runField("BEFORE", flags->run), runField("AFTER", flags->other),
         switchField("--json", flags->printsJson, "Print it as JSON")});
    add("episode", "Save one of a run's episodes as a file", " latest 7 seven.jsonl", saveRunEpisode,
        {runField("RUN", flags->run),
         textField("SEED", flags->task, "The episode's seed, or its task's id").required(),
         numberField("--rollout", flags->rollout, {0, 10'000}, "Which rollout, counted from 0"),
         textField("FILE", flags->episodePath, "Where to save it").required()});

    command.require_subcommand(0, 1);
    command.footer("Example: envctl runs compare before after");
    command.callback([&command, &action] {
        if (command.get_subcommands().empty())
            action = [] { return exitCodeOf(listRuns({})); };
    });
}

} // namespace es::cli
