#pragma once

#include "core/tasks/taskref.h"

/// A run's tasks.jsonl: the tasks that it plays, in order, as they were listed then.
namespace es {

/// Reads the first `count` tasks, and fails if there are fewer.
Result<TaskRefs> readRunTasks(const QString &folder, qint64 count);
Result<> writeRunTasks(const QString &folder, const TaskRefs &tasks);

/// Fails unless `later` begins with the tasks of `earlier`.
Result<> requireSameTasks(const TaskRefs &earlier, const TaskRefs &later);

} // namespace es
