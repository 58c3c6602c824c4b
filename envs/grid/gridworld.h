#pragma once

#include "level.h"

#include <envstudio/abi.h>

#include <string_view>

namespace es::grid {

/// The engine that plays `level`, which must outlive every session.
es_environment table(const Level *level);
/// The engine that plays a set of levels. The caller must list the set's splits as its tasks.
es_environment table(const LevelSet *levels);

/// The built-in `grid_world`, as a level file.
inline constexpr std::string_view gridWorldLevel = R"(version: 1
map: |
  S....
  .....
  .....
  .....
  ....G
)";

} // namespace es::grid
