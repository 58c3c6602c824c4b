#pragma once

#include "envs/grid/level.h"

#include <optional>

namespace es {

/// Whether a goal can be reached, whatever the rewards are.
struct Reach
{
    bool hasGoal = false;
    int strandedStarts = 0;
    /// From the start that is farthest from a goal, of those that reach one.
    int longestWay = 0;
};

Reach reachOf(const grid::Level &level);

/// The best play from each cell, as if an episode began there.
struct Solution
{
    /// In the order of the engine's actions.
    enum class Move : std::int8_t { None = -1, Up, Down, Left, Right };

    /// The expected return, by cell. NaN for a wall, a cell that ends the episode, or one without an answer.
    std::vector<double> values;
    std::vector<Move> moves;
    /// These say what was left out to finish within a second or two.
    bool ignoresPickups = false;
    bool ignoresStepLimit = false;
    /// There are no values: some loop pays for ever, or they did not settle in time.
    bool isUnbounded = false;
    bool gaveUp = false;
};

/// By value iteration, without discount. With no step limit, only play that ends the episode counts.
Solution solveLevel(const grid::Level &level);

} // namespace es
