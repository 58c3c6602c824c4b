#pragma once

#include "levelsolver.h"

#include "envs/grid/rules.h"

namespace es {

/// Every situation that play can reach in a level with keys, boxes or portals, and the moves between them.
class PuzzleGraph
{
public:
    /// The search gives up beyond this.
    static constexpr std::size_t mostSituations = 400'000;
    static constexpr int endOfEpisode = -1;

    struct Edge
    {
        int next = endOfEpisode;
        /// The index of the cell that the agent is then in.
        int cell = 0;
        double reward = 0;
    };

    /// The fewest steps that win from `start`, or -1 if none do. Nothing if the search gave up.
    static std::optional<int> shortestWin(const grid::Level &level, grid::Position start);

    /// The first situations are the level's starts, in their order.
    explicit PuzzleGraph(const grid::Level &level);

    /// `tables` gets the best move in each situation, for each number of steps that are left.
    Solution solve(std::vector<std::vector<Solution::Move>> &tables) const;
    /// The situation after the step that led from `situation` to this cell.
    int after(int situation, std::size_t cell) const;

private:
    const grid::Level m_level;
    std::vector<std::array<Edge, 4>> m_edges;
    /// By cell: the situation in which the agent is there and nothing else has changed, or -1.
    std::vector<int> m_untouched;
    bool m_isWhole = false;
};

} // namespace es
