#pragma once

#include "taskref.h"

#include "core/client/request.h"
#include "core/project/target.h"

/// Tasks that are listed in one piece: in a manifest, by a /tasks route, or as a reset argument's choices.
namespace es {

/// The manifest's `tasks`. Null if the target has no manifest, or the manifest has none.
Json manifestTasksOf(const Target &target);

/// The choices of the reset argument that names a task. Null if there is no such argument.
Json taskChoicesOf(const Description &description);

/// Reads a list or a map of tasks, which may be wrapped as {"tasks": ...}. A task is an object or only an id.
/// Those that name no split are in the split "default".
TaskRefs tasksListedIn(const Json &listing);

/// Adds the index to any id that an earlier task of its split has too.
void makeIdsUnique(TaskRefs &tasks);

/// The schema of each argument and parameter that the reset declares, by name.
Json resetArgumentsOf(const Description &description);

} // namespace es
