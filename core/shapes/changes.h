#pragma once

#include "core/episode/turn.h"

namespace es {

/// What a step changed in the observation, as in "drones[d0].x 4 → 5, battery 86 → 84". For a reset, a tool's
/// result, a web page and a very large observation, this is observationCaption().
QString changesCaption(const Turn &before, const Turn &after);

} // namespace es
