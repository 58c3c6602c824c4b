#include "commands.h"
#include "inspectoutput.h"
#include "runoutput.h"
#include "terminal.h"

#include "core/base/files.h"
#include "core/episode/library.h"
#include "core/eval/runreport.h"
#include "core/inspect/taskfile.h"
#include "core/operations/evaluate.h"

#include <QFileInfo>

namespace es::cli {
namespace {

struct EvalFlags
{
    bool printsJson = false;
    QString baseline;
    QString csvPath;
    bool printsTranscripts = false;
    QString taskToWrite;
    QString logToOpen;
};

void printRun(const EvalRun &run, const Scores &scores, const EvalRequest &request, bool printsJson,
              const SharedRun &baseline)
{
    const std::optional<RunComparison> comparison =
        baseline ? std::optional(RunComparison::of(*baseline, run)) : std::nullopt;
    QStringList cautions = cautionsOf(run, scores) + (comparison ? comparison->warnings : QStringList());
    cautions.removeDuplicates();
    printCautions(cautions);
    if (!printsJson) {
        printScores(run, scores);
        if (comparison)
            printComparison(*comparison);
        return;
    }
    EvalConfig config = run.header().config();
    // As in OpenEnv, the result holds the config that it was given.
    if (!request.config.harnessName.isEmpty()) {
        const Json used = config.parameters;
        config = request.config;
        config.dataset = request.targetName.isEmpty() ? config.dataset : request.targetName;
        for (const char *mayHoldSecrets : {"policy", "reset", "query"}) {
            if (hasMember(config.parameters, mayHoldSecrets) && hasMember(used, mayHoldSecrets))
                config.parameters[mayHoldSecrets] = used[mayHoldSecrets];
        }
    }
    Json printed = scores.toJson();
    if (comparison)
        printed["comparison"] = comparison->toJson();
    printResult(jsonText(config.resultWith(printed), 2));
}

int evaluateNatively(const EvalRequest &request, const EvalFlags &flags)
{
    const Result<SharedRun> baseline = flags.baseline.isEmpty() ? SharedRun() : openStoredRun(flags.baseline);
    Result<RunPlan> plan = baseline.and_then([&](const SharedRun &) { return request.runPlan(); });
    if (!plan)
        return report(plan.error());
    askAboutSecrets(*plan);
    if (plan->isPreview)
        return printPreview(*plan);

    EvalJob job(*plan, nullptr);
    Result<> outcome = awaitRun(job, [&job] { return &job; });
    const SharedRun &run = job.played();
    const Scores scores = run ? Scores::of(*run) : Scores();
    if (scores.episodes > 0)
        printRun(*run, scores, request, flags.printsJson, *baseline);
    if (run && !flags.csvPath.isEmpty()) {
        const Result<> written =
            writeFileInPieces(flags.csvPath, std::bind_front(writeRunCsv, std::cref(*run)));
        outcome = outcome ? written : outcome;
    }
    const int code = exitCodeOf(outcome.and_then([&] { return request.judge(scores); }));
    if (run)
        printProgress(run->isComplete()
                          ? "The run is in " + run->folder()
                          : "Resume it with: envctl eval --resume " + shellQuoted(run->folder()));
    return code;
}

int writeInspectTask(const InspectPlan &plan, const QString &path)
{
    if (!plan.task.isEmpty())
        return report({ErrorCode::Usage, "--write-task writes a task for a TARGET, and takes no --task."});
    return exitCodeOf(TaskFile::make(*plan.target, plan.parameters).writeTo(path).map([&] {
        EvalRequest next;
        next.targetName = plan.target->text();
        next.usesInspect = true;
        next.config.parameters["task"] = path.toStdString();
        printResult(path);
        printProgress(compose("Run it with: %1 --model PROVIDER/NAME", commandFor(next).line()));
    }));
}

int runInspect(InspectJob &job, const EvalRequest &request, const EvalFlags &flags)
{
    QObject::connect(&job, &Job::logged, [](const QString &line) { printProgress("    " + line); });
    QObject::connect(&job, &Job::progressed, [&job] {
        if (job.state() == Job::State::Running)
            printProgress(job.activity() + "…");
    });
    Result<> outcome = awaitJob(job);
    for (const InspectLog &log : job.logs()) {
        if (!flags.printsJson)
            printInspectLog(log, flags.printsTranscripts);
        printCautions(log.warnings());
        printProgress("Log: " + log.path);
        outcome = outcome.and_then([&] { return log.outcome(); });
    }
    if (!outcome)
        return report(outcome.error());
    const Json result = job.result();
    const QString asked = request.config.harnessVersion;
    if (const QString used = textOf(result["config"]["harness_version"]); !asked.isEmpty() && asked != used)
        printProgress(compose("warning: The config names version %1, and Inspect %2 was run.", asked, used));
    if (flags.printsJson)
        printResult(jsonText(result, 2));
    return exitCodeOf(request.judge(job.logs()));
}

int evaluateWithInspect(const EvalRequest &request, const EvalFlags &flags)
{
    if (!flags.logToOpen.isEmpty()) {
        if (!request.targetName.isEmpty() || !request.config.parameters.empty()
            || !flags.taskToWrite.isEmpty())
            return report(
                {ErrorCode::Usage, "--log shows a run that is over, and takes no target, task or model."});
        InspectJob job(absolutePath(flags.logToOpen), request.inspectPython, nullptr);
        return runInspect(job, request, flags);
    }
    Result<InspectPlan> plan = request.inspectPlan();
    if (!plan)
        return report(plan.error());
    if (!flags.taskToWrite.isEmpty())
        return writeInspectTask(*plan, absolutePath(flags.taskToWrite));
    askAboutSecrets(plan->spec);
    InspectJob job(*plan, nullptr);
    return runInspect(job, request, flags);
}

} // namespace

void declareEval(CLI::App &command, Action &action)
{
    const auto request = newRequest<EvalRequest>();
    const auto flags = std::make_shared<EvalFlags>();
    const Fields printing =
        Fields{switchField("--json", flags->printsJson, "Print an EvalResult")}
        + inGroup(
            nativeGroup,
            {textField("--compare", flags->baseline, "Also give the difference from that run").ofType("RUN"),
             textField("--csv", flags->csvPath, "Write one row an episode").ofType("FILE")})
        + inGroup(
            inspectGroup,
            {switchField("--transcripts", flags->printsTranscripts, "Print each sample's messages"),
             textField("--write-task", flags->taskToWrite, "Write the task for TARGET there, and run nothing")
                 .ofType("FILE"),
             textField("--log", flags->logToOpen, "Show a .json or .eval log, and run nothing")
                 .ofType("FILE")});
    declareVerb(command, action, fieldsOf(*request, printing),
                "eval grid_world --policy random --episodes 1000", [request, flags] {
                    request->dataFolder = QFileInfo(EpisodeLibrary::defaultFolder()).path();
                    return request->usesInspect ? evaluateWithInspect(*request, *flags)
                                                : evaluateNatively(*request, *flags);
                });
}

} // namespace es::cli
