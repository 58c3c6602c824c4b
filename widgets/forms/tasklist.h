#pragma once

#include "core/eval/resettasks.h"

class QComboBox;

namespace es {

/// Fills `list` with one row for each of `tasks.choices`, without emitting signals.
void fillTaskList(QComboBox *list, const ResetTasks &tasks);

} // namespace es
