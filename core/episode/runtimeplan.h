#pragma once

#include "episode.h"

namespace es {

/// Where `openenv validate` looks for its plan, unless the manifest says otherwise.
inline constexpr const char *runtimePlanPath = "validation/runtime.json";

/// The episode's reset and actions, as the plan that `openenv validate` plays at its runtime level. Fails for
/// an episode that is outside OpenEnv's limits.
Result<QString> runtimePlanOf(const Episode &episode);

} // namespace es
