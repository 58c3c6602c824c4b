#pragma once

#include "core/eval/resettasks.h"

class QComboBox;

namespace es {

/// One row for each of the tasks' `choices`. It emits no signal.
void fillTaskList(QComboBox *list, const ResetTasks &tasks);

} // namespace es
