#pragma once

#include "episode.h"

#include "core/client/envclient.h"

namespace es {

/// Plays actions sampled from `actionSchema` on an open client, until the episode ends or has `maxSteps`. The
/// same seed gives the same actions.
void playRandomEpisode(EnvClient &client, const Json &actionSchema, std::uint64_t seed, int maxSteps,
                       Callback<SharedEpisode> done);

} // namespace es
