#pragma once

#include "task.h"

#include "core/base/result.h"

namespace es::openapp::tasks {

/// Returns warnings where the goal's text may not tell an agent everything that the task requires.
std::vector<Error> doubtsAboutGoal(const Task &task);

} // namespace es::openapp::tasks
