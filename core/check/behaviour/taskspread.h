#pragma once

#include "core/check/evidence.h"

namespace es {

/// Finds the tasks, and gives them to `evidence` in a random order. If tasks were asked for and cannot be
/// had, that is an obstacle.
void spreadOverTasks(Evidence &evidence);

/// "Sampled episodes reached 40 of the 300 tasks." Empty if there are no tasks.
QString taskCoverageText(const Evidence &evidence);

} // namespace es
