#pragma once

#include "policy.h"

#include "core/episode/episode.h"
#include "core/shapes/document.h"

namespace es {

/// The model that could be asked next on an episode that no model has played.
struct NextModel
{
    PolicySettings settings;
    EnvSpec envSpec;
};

/// The request that made a model choose the step at `index`, or the first step for the reset. It is worked
/// out from the episode, and checked against the hash that the step stores. Where no model chose the step, it
/// is what `next` would be sent after that turn.
Passages sentRequestDocument(const Episode &episode, int index, const std::optional<NextModel> &next);

} // namespace es
