#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace es::grid {

/// The map of a maze with one way between any two cells, from the top left to a goal at the bottom right. A
/// seed gives the same maze on every machine.
std::vector<std::u32string> mazeRows(int rows, int columns, std::uint64_t seed);

} // namespace es::grid
