#pragma once

#include "recorder.h"

namespace es {

/// Plays actions sampled from `actionSchema` on an open client, until the episode ends or has `maxSteps`. The
/// same seed gives the same actions.
Task<SharedEpisode> playRandomEpisode(EnvClient *client, Json actionSchema, std::uint64_t seed, int maxSteps);

} // namespace es
