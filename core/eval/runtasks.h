#pragma once

#include "core/tasks/taskref.h"

/// A run's tasks.jsonl: the tasks that it plays, in order, as they were listed then.
namespace es {

/// Reads the first `count` tasks, and fails if there are fewer.
Result<TaskRefs> readRunTasks(const QString &folder, qint64 count);
Result<> writeRunTasks(const QString &folder, const TaskRefs &tasks);

/// Fails unless `later` begins with the tasks of `earlier`.
Result<> requireSameTasks(const TaskRefs &earlier, const TaskRefs &later);

/// Gives each of `stored` that is in the split of `listed` the content and the reset that it has there. Ids
/// and indexes stay, since seeds follow from them. Fails if a task is gone.
Result<> followTasks(TaskRefs &stored, const TaskRefs &listed);

} // namespace es
