#pragma once

#include "gridscene.h"

#include <span>
#include <unordered_set>

namespace es {

/// The cells that an agent has been in. Drawing it costs as much as the map, however long the episode.
class Trail
{
public:
    struct Edge
    {
        grid::Position from;
        grid::Position to;
        /// The turn in which the edge was first walked.
        int turn = 0;
    };

    /// Adds the next turn's position, which need not be a cell. `follows` is false after skipped steps.
    void add(double row, double column, bool follows = true);

    int turnCount() const { return static_cast<int>(m_cells.size()); }
    /// Returns the edges walked up to and including `turn`, each once, the earliest first.
    std::span<const Edge> edgesUntil(int turn) const;
    /// Returns the number of visits to each cell of `scene`, up to `turn`.
    std::vector<int> visitsUntil(int turn, const GridScene &scene) const;

private:
    std::vector<std::optional<grid::Position>> m_cells;
    std::vector<Edge> m_edges;
    std::unordered_set<quint64> m_walked;
};

} // namespace es
