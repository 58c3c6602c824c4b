#include "inspectcommand.h"

#include "options.h"
#include "questions.h"
#include "targetrun.h"

#include "app/host/builtins.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/episode/library.h"
#include "core/inspect/inspectjob.h"
#include "core/inspect/taskfile.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

Result<InspectRequest> inspectRequestFrom(const EvalFlags &flags, const InspectFlags &inspect)
{
    EvalConfig config = flags.config;
    const auto addTo = [&](const char *key, const QStringList &pairs) {
        return pairs.isEmpty() ? Result<>() : addPairs(config.parameters[key], pairs);
    };
    Result<InspectRequest> request =
        addPairs(config.parameters, inspect.otherParameters)
            .and_then([&] { return addTo("task_args", inspect.taskArguments); })
            .and_then([&] { return addTo("model_args", inspect.modelArguments); })
            .and_then([&] {
                return InspectRequest::make(config, flags.target, builtIns(), secretsFromVariables());
            });
    if (!request)
        return request;
    request->python = inspect.python;
    request->logFolder = InspectRequest::logFolderIn(QFileInfo(EpisodeLibrary::defaultFolder()).path());
    if (!flags.outputFolder.isEmpty()) {
        request->logFolder = absolutePath(flags.outputFolder);
        request->parameters.erase("log_dir");
    }
    if (!request->target)
        return request;
    // A token from the variables goes only to an address that the user has typed.
    return flags.connection.accessTo(*request->target, !flags.target.isEmpty(), request->secrets)
        .map([&](const Access &access) {
            request->connection = access.connection;
            request->options = access.options;
            if (inspect.taskToWrite.isEmpty())
                askAboutSecrets(*request->target, request->options);
            return *request;
        });
}

int writeInspectTask(const InspectRequest &request, const QString &path)
{
    if (!request.task.isEmpty())
        return report({ErrorCode::Usage, "--write-task writes a task for a TARGET, and takes no --task."});
    if (const Result<> written = TaskFile::make(*request.target, request.parameters).writeTo(path); !written)
        return report(written.error());
    printResult(path);
    printProgress(
        "Run it with: "
        + Command{"envctl", {"eval", request.target->text(), "--harness", "inspect", "--task", path}}.line()
        + " --model PROVIDER/NAME");
    return Success;
}

void printTranscript(const InspectLog &log, const InspectLog::Sample &sample)
{
    const auto print = [](const QString &label, QString text) {
        if (!text.isEmpty())
            printResult(withoutControls(
                compose("  %1 %2", label.leftJustified(10), text.replace('\n', '\n' + QString(13, ' ')))));
    };
    printResult(withoutControls("Sample " + sample.id)
                + (log.epochs > 1 ? compose(", epoch %1", sample.epoch) : ""));
    for (const InspectLog::Message &message : sample.messages)
        print(message.role, message.text);
    print("target", sample.target);
    print("limit", sample.limit);
    print("error", sample.error);
    for (const InspectLog::Score &score : sample.scores)
        print(score.scorer, compose("%1  %2", score.value, score.explanation).trimmed());
    printResult({});
}

void printInspectLog(const InspectLog &log, bool withTranscripts)
{
    for (const InspectLog::Sample &sample : log.samples) {
        if (withTranscripts)
            printTranscript(log, sample);
    }
    printResult(withoutControls(
        compose("%1 with %2: %3", log.task, log.model, counted(std::ssize(log.samples), "sample"))));
    for (const InspectLog::Metric &metric : log.metrics)
        printResult(
            withoutControls(compose("  %1 %2", metric.key.leftJustified(20), metricText(metric.value))));
}

Result<> checkInspectMinimum(const std::vector<InspectLog> &logs, const QString &key, double least)
{
    for (const InspectLog &log : logs) {
        const auto named = std::ranges::find(log.metrics, key, &InspectLog::Metric::key);
        const InspectLog::Metric *metric = key.isEmpty()                ? log.headline()
                                           : named == log.metrics.end() ? nullptr
                                                                        : &*named;
        if (!metric) {
            QStringList keys;
            std::ranges::transform(log.metrics, std::back_inserter(keys), &InspectLog::Metric::key);
            return fail(ErrorCode::Failed,
                        compose("%1 has no metric %2for --min-return.", log.task,
                                key.isEmpty() ? key : '"' + key + "\" "),
                        keys.isEmpty() ? QString() : compose("--metric takes %1.", keys.join(", ")));
        }
        if (!metric->value || *metric->value < least)
            return fail(ErrorCode::Failed,
                        compose("The %1 of %2 is %3, and --min-return asks for %4.", metric->key, log.task,
                                metric->value ? toQString(*metric->value) : "not a number", least));
    }
    return {};
}

int concludeInspect(const InspectJob &job, const EvalFlags &flags, const InspectFlags &inspect)
{
    Result<> outcome = job.outcome();
    for (const InspectLog &log : job.logs()) {
        if (!flags.printsJson)
            printInspectLog(log, inspect.printsTranscripts);
        for (const QString &warning : log.warnings())
            printProgress("warning: " + warning);
        printProgress("Log: " + log.path);
        outcome = outcome.and_then([&] { return log.outcome(); });
    }
    if (!outcome)
        return report(outcome.error());
    const Json result = job.result();
    const QString asked = flags.config.harnessVersion;
    if (const QString used = textOf(result["config"]["harness_version"]); !asked.isEmpty() && asked != used)
        printProgress(compose("warning: The config names version %1, and Inspect %2 was run.", asked, used));
    if (flags.printsJson)
        printResult(jsonText(result, 2));
    if (flags.minReturn)
        outcome = checkInspectMinimum(job.logs(), inspect.metric, *flags.minReturn);
    for (const InspectLog &log : job.logs())
        outcome =
            outcome.and_then([&] { return flags.judgeErrors(log.failedSamples(), std::ssize(log.samples)); });
    return outcome ? Success : report(outcome.error());
}

int runInspectJob(InspectJob &job, const EvalFlags &flags, const InspectFlags &inspect)
{
    QObject::connect(&job, &Job::logged, [](const QString &line) { printProgress("    " + line); });
    QObject::connect(&job, &Job::progressed, [&job] {
        if (job.state() == Job::State::Running)
            printProgress(job.activity() + "…");
    });
    awaitJob(job);
    return concludeInspect(job, flags, inspect);
}

} // namespace

void InspectFlags::declare(CLI::App &command, Json &parameters)
{
    using enum ParameterKind;
    const auto add = [&](const char *flag, const char *key, ParameterKind kind, const char *help) {
        return addParameter(command, flag, parameters, key, kind, help);
    };
    add("--task", "task", Text, "Your own task: FILE.py@NAME, FILE.py or a registered name");
    addTexts(command, "-T,--task-arg", taskArguments, "For the task")->type_name("KEY=VALUE");
    addTexts(command, "-M,--model-arg", modelArguments, "For the model")->type_name("KEY=VALUE");
    addTexts(command, "-P,--parameter", otherParameters, "Any other argument of Inspect's eval()")
        ->type_name("KEY=VALUE");
    add("--dataset", "rows", Text, "CSV or JSONL rows of input and target, in place of seeds")
        ->type_name("FILE");
    add("--scorer", "scorer", Text, "reward, exact or reward,exact");
    add("--limit", "limit", Text, "Run only the first N samples, or those from A to B")->type_name("N|A-B");
    add("--epochs", "epochs", Integer, "How often each sample is run");
    addText(command, "--metric", metric, "The score that --min-return looks at; the first by default");
    command.add_flag("--transcripts", printsTranscripts, "Print each sample's messages");
    addText(command, "--write-task", taskToWrite, "Write the task for TARGET there, and run nothing")
        ->type_name("FILE");
    addText(command, "--log", logToOpen, "Show a .json or .eval log, and run nothing")->type_name("FILE");
    addText(command, "--inspect-python", python,
            "An interpreter that has Inspect; or ENVSTUDIO_INSPECT_PYTHON")
        ->type_name("PATH");
}

int evaluateWithInspect(const EvalFlags &flags, const InspectFlags &inspect)
{
    if (!inspect.logToOpen.isEmpty()) {
        if (!flags.target.isEmpty() || !flags.config.parameters.empty() || !inspect.taskToWrite.isEmpty())
            return report(
                {ErrorCode::Usage, "--log shows a run that is over, and takes no target, task or model."});
        InspectJob job(absolutePath(inspect.logToOpen), inspect.python, nullptr);
        return runInspectJob(job, flags, inspect);
    }
    const Result<InspectRequest> request = inspectRequestFrom(flags, inspect);
    if (!request)
        return report(request.error());
    if (!inspect.taskToWrite.isEmpty())
        return writeInspectTask(*request, absolutePath(inspect.taskToWrite));
    InspectJob job(*request, nullptr);
    return runInspectJob(job, flags, inspect);
}

} // namespace es::cli
