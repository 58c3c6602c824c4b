#include "commands.h"
#include "terminal.h"

#include "core/operations/tasks.h"

namespace es::cli {
namespace {

int listTasks(TasksRequest &request, bool printsJson)
{
    askAboutSecrets(request);
    TasksJob job(request);
    printLogOf(job.target());
    QObject::connect(&job, &Job::logged, printProgress);
    const Result<> outcome = awaitJob(job);
    for (const TaskRef &task : job.tasks()) {
        printResult(
            printsJson
                ? jsonText(task.toJson())
                : withoutControls(
                      compose("%1  %2  %3", task.split, task.id, shortened(task.text(), 100)).trimmed()));
    }
    if (outcome)
        printProgress(job.tasks().empty()
                          ? "The environment lists no tasks, so its episodes differ only by seed."
                          : compose("%1. The first is selected by the reset %2.",
                                    counted(std::ssize(job.tasks()), "task"),
                                    jsonText(job.tasks().front().reset)));
    return exitCodeOf(outcome);
}

} // namespace

void declareTasks(CLI::App &command, Action &action)
{
    const auto request = newRequest<TasksRequest>();
    const auto printsJson = std::make_shared<bool>();
    declareVerb(
        command, action,
        fieldsOf(*request) + Fields{switchField("--json", *printsJson, "Print one JSON object a task")},
        "tasks my_env --split test", [request, printsJson] { return listTasks(*request, *printsJson); });
}

} // namespace es::cli
