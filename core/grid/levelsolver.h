#pragma once

#include "envs/grid/level.h"

#include <QString>

#include <memory>
#include <optional>

namespace es {

/// Whether a goal can be reached, or every target covered, whatever the rewards are.
struct Reach
{
    bool hasGoal = false;
    int strandedStarts = 0;
    /// The distance to a goal from the farthest start that can reach one.
    int longestWay = 0;
    /// The level has more situations than PuzzleGraph::mostSituations, so the rest is not known.
    bool gaveUp = false;
};

Reach reachOf(const grid::Level &level);

/// A sentence about a portal that has no partner, or nothing.
QString lonePortalIn(const grid::Level &level);

/// The best play from each cell, as if an episode began there.
struct Solution
{
    /// In the order of the engine's actions.
    enum class Move : std::int8_t { None = -1, Up, Down, Left, Right };

    /// The expected return, by cell. NaN for a wall, a cell that ends the episode, or one without an answer.
    std::vector<double> values;
    std::vector<Move> moves;
    /// These record what the solver ignored in order to finish within a second or two.
    bool ignoresPickups = false;
    bool ignoresStepLimit = false;
    /// If either is set there are no values: a loop earns reward for ever, or they did not converge in time.
    bool isUnbounded = false;
    bool gaveUp = false;
};

/// How many updates of a state the solver makes at most.
inline constexpr double solverBudget = 4e7;

/// `going` has each move's value if it does not slip. Sets `move` to the best move under `slip`, and returns
/// its value. A tie keeps the move that was best first, since that move wastes no steps.
double chooseMove(const std::array<double, 4> &going, double slip, Solution::Move &move);

class PuzzleGraph;

/// The optimal policy for any point of an episode, given the pick-ups taken and the steps used. It is
/// found by undiscounted value iteration. With no step limit, only play that ends the episode counts.
class Strategy
{
public:
    struct Progress
    {
        grid::Position cell;
        /// The set of pick-ups that have been taken, or in a puzzle the number of the situation.
        std::size_t taken = 0;
        std::int64_t steps = 0;
    };

    explicit Strategy(grid::Level level);

    const Solution &solution() const { return m_solution; }
    Progress startAt(grid::Position cell) const;
    /// Advances `progress` by one step that ended in `cell`.
    void advance(Progress &progress, grid::Position cell) const;
    Solution::Move moveAt(const Progress &progress) const;

private:
    grid::Level m_level;
    /// Null unless the level is a puzzle.
    std::shared_ptr<const PuzzleGraph> m_puzzle;
    Solution m_solution;
    /// For each cell, the bit of its pick-up in Progress::taken, or 0.
    std::vector<std::size_t> m_bits;
    /// The best move by state, in one table for each number of steps left. The last also covers any more.
    std::vector<std::vector<Solution::Move>> m_moves;
};

} // namespace es
