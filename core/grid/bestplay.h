#pragma once

#include "levelsolver.h"

namespace es {

/// A sentence if the play with the highest return does not win from some start, since training would then
/// teach an agent to lose. Empty if that play wins, or is not known.
QString losingBestPlayIn(const grid::Level &level, const Strategy &strategy);

} // namespace es
