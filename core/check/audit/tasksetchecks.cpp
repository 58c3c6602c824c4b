#include "core/check/evidence.h"

#include "core/base/text.h"

namespace es {

void checkTaskDeclaration(Evidence &evidence)
{
    const Declarations &declared = evidence.declared;
    ReportBuilder &builder = evidence.builder;
    const bool isDeclared = declared.hasTaskApi || !declared.taskCounts.isEmpty();
    const QString place =
        isDeclared ? declared.tasksPlace : evidence.placeOf(Survey::Landmark::Reset, "reset");
    if (const std::optional<Error> &error = evidence.taskError) {
        if (error->code == ErrorCode::TimedOut)
            return builder.warn(Check::TaskDeclaration,
                                finding("The tasks were not listed in time. " + error->message,
                                        "Allow more time with --timeout, or run an audit.", place));
        Finding found = finding(
            error->message,
            error->hint.isEmpty() ? "Let the reset take an argument that selects the task." : error->hint,
            place);
        found.title = "No task can be chosen";
        found.isWarning = !isDeclared;
        return builder.fail(Check::TaskDeclaration, found);
    }
    const bool hasAllTasks = evidence.request.tasks.isEmpty() && evidence.request.reset.is_null();
    if (evidence.tasks.empty() && !isDeclared)
        return builder.drop({Check::TaskDeclaration});
    if (isDeclared && !hasAllTasks)
        return builder.skip({Check::TaskDeclaration}, "Only some of the tasks were asked for.");
    if (evidence.tasks.empty())
        return builder.fail(Check::TaskDeclaration,
                            finding("The manifest declares tasks, and the environment lists none.",
                                    "Give the environment list_splits() and list_tasks().", place));
    for (const auto &[split, count] : declared.taskCounts.asKeyValueRange()) {
        const qint64 listed = std::ranges::count(evidence.tasks, split, &TaskRef::split);
        if (listed != count && std::ssize(evidence.tasks) < limits::tasks)
            builder.fail(
                Check::TaskDeclaration,
                finding(compose("The manifest declares %1 in the split %2, and the environment lists %3.",
                                counted(count, "task"), split, listed),
                        "Correct declared_task_count, or look for tasks that fail to load.", place));
    }
    builder.pass(Check::TaskDeclaration,
                 compose("%1 can be chosen.", counted(std::ssize(evidence.tasks), "task")));
}

} // namespace es
