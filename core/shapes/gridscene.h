#pragma once

#include "core/base/json.h"
#include "envs/grid/level.h"

namespace es {

struct GridScene
{
    int rows = 0;
    int columns = 0;
    /// Row by row.
    std::vector<grid::Kind> cells;
    grid::Position agent;
    /// Row 0 is drawn at the bottom.
    bool countsUpward = false;
};

/// A whole number that a level's row or column can be.
std::optional<int> gridIndex(double number);
std::optional<int> gridIndex(const Json &value);

/// A state with `agent_x`, the row, `agent_y`, and `grid` as equal rows of the names of tile kinds.
bool looksLikeGridScene(const Json &state);
std::optional<GridScene> gridScene(const Json &state);
/// Only the members that gridScene() reads. Null for any other state.
Json gridScenePartOf(const Json &state);

} // namespace es
