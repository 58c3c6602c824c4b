#pragma once

#include "core/schema/schema.h"
#include "envs/grid/level.h"

/// Recognises what can be drawn or played specially, from shapes and never from an environment's name.
namespace es {

struct GridScene
{
    int rows = 0;
    int columns = 0;
    /// Row by row.
    std::vector<grid::Kind> cells;
    grid::Position agent;
};

/// From a state's `agent_x`, the row, and `agent_y`.
std::optional<grid::Position> agentPosition(const Json &state);

/// From a state that also has `grid`, as equal rows of the names of tile kinds.
std::optional<GridScene> gridScene(const Json &state);

struct Directions
{
    /// Whole actions, for up, down, left and right.
    std::array<Json, 4> actions;
    /// The action has no other choice and no other field.
    bool areAllActions = false;
};

/// For an action with a field whose choices include the four directions, and no other required field.
std::optional<Directions> directionsOf(const Schema &action);

} // namespace es
