#pragma once

#include "core/schema/schema.h"

namespace es {

/// The tasks that a reset's schema lists for `task_name`.
struct ResetTasks
{
    static ResetTasks of(const SchemaDocument &reset);

    /// The task that these arguments start. Null is none.
    Json chosenIn(const Json &arguments) const;
    /// The usual task is left unsaid.
    Json withTask(Json arguments, const Json &task) const;

    /// Null comes first, if a reset may have no task.
    std::vector<Json> choices = {};
    Json usual = {};
};

} // namespace es
