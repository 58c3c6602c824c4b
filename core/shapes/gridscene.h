#pragma once

#include "core/base/json.h"
#include "envs/grid/level.h"

namespace es {

struct GridScene
{
    int rows = 0;
    int columns = 0;
    /// The cells in row-major order.
    std::vector<grid::Kind> cells;
    grid::Position agent;
};

/// These return the value if it is an integer that is valid as a level's row or column.
std::optional<int> gridIndex(double number);
std::optional<int> gridIndex(const Json &value);

/// Recognises a state with `agent_x` (the row), `agent_y`, and `grid` as equally long rows of tile names.
bool looksLikeGridScene(const Json &state);
std::optional<GridScene> gridScene(const Json &state);
/// Returns only the members that gridScene() reads, or null if the state is not a grid scene.
Json gridScenePartOf(const Json &state);

} // namespace es
