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

/// The same play, for any point of an episode.
class Strategy
{
public:
    struct Progress
    {
        grid::Position cell;
        /// The set of pick-ups that have been taken.
        std::size_t taken = 0;
        std::int64_t steps = 0;
    };

    explicit Strategy(grid::Level level);

    const Solution &solution() const { return m_solution; }
    /// By one step, which has ended in `cell`.
    void advance(Progress &progress, grid::Position cell) const;
    Solution::Move moveAt(const Progress &progress) const;

private:
    grid::Level m_level;
    Solution m_solution;
    /// By cell: its pick-up's place in a set, or 0.
    std::vector<std::size_t> m_bits;
    /// By state, for one step left, two and so on. The last table also holds for any more.
    std::vector<std::vector<Solution::Move>> m_moves;
};

} // namespace es
