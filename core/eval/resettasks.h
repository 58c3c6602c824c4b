#pragma once

#include "core/schema/schema.h"

namespace es {

/// The tasks that a web page's reset lists for `task_name`.
struct ResetTasks
{
    static constexpr const char *argument = "task_name";

    /// Has no choices for any other environment, whose tasks get a list of their own.
    static ResetTasks of(const Json &schemas);

    /// The task that these arguments start. Null means no task.
    Json chosenIn(const Json &arguments) const;
    /// The task's index in `choices`, or -1.
    int indexOf(const Json &task) const;
    /// Returns `arguments` with the task set. The default task is omitted.
    Json withTask(Json arguments, const Json &task) const;

    /// Null comes first, if a reset may have no task.
    std::vector<Json> choices = {};
    Json usual = {};
};

/// Whether the observations are pages that have tasks, and neither the schema nor these arguments choose one.
bool lacksPageTask(const Json &schemas, const Json &reset);

} // namespace es
