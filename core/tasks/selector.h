#pragma once

#include "taskref.h"

#include "core/client/request.h"

namespace es {

/// A way to turn a task into the reset arguments that select it.
struct TaskSelector
{
    enum class Value {
        /// The task's member named `field`.
        Field,
        /// The number in its id, as in task_2_medium.
        NumberInId,
        /// Its index in the split, counted from `firstIndex`.
        Index,
    };

    /// Null if the task has no such value.
    Json resetFor(const TaskRef &task) const;

    std::string argument = {};
    Value value = Value::Field;
    std::string field = {};
    qint64 firstIndex = 0;
    bool namesSplit = false;
    /// Further members of the task that go with it, under their own names.
    std::vector<std::string> companions = {};
};

/// The selectors that fit the reset's schema and give each of `tasks` its own arguments, the likeliest first.
std::vector<TaskSelector> likelySelectors(const Description &description, const TaskRefs &tasks,
                                          bool hasTaskApi);

} // namespace es
