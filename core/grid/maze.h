#pragma once

#include "leveldraft.h"

namespace es {

/// A maze with one way between any two cells, from the top left to a goal at the bottom right. A seed gives
/// the same maze on every machine.
LevelDraft generateMaze(int rows, int columns, std::uint64_t seed);

} // namespace es
