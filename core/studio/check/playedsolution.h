#pragma once

#include "core/studio/play/taskmodel.h"

namespace es {

/// The actions of the episode on show, with placeholders for what comes from its task. This is what
/// `envstudio.solution` holds. It fails if the episode has no answer that could stand for any task's.
Result<Json> solutionOfShownEpisode(const Timeline &timeline, const TaskModel &tasks);

} // namespace es
