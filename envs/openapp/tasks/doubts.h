#pragma once

#include "task.h"

#include "core/base/result.h"

namespace es::openapp::tasks {

/// Signs that the goal does not tell an agent all that the task wants.
std::vector<Error> doubtsAboutGoal(const Task &task);

} // namespace es::openapp::tasks
