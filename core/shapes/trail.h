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
        /// When it was first walked.
        int turn = 0;
    };

    /// The next turn's place, which need not be a cell. `follows` is false after skipped steps.
    void add(double row, double column, bool follows = true);

    int turnCount() const { return static_cast<int>(m_cells.size()); }
    /// Those walked up to and including `turn`, each once, the earliest first.
    std::span<const Edge> edgesUntil(int turn) const;
    /// For each cell of `scene`.
    std::vector<int> visitsUntil(int turn, const GridScene &scene) const;
    /// The highest row and column.
    grid::Position reach() const { return m_reach; }
    /// No place so far was negative, fractional or far out.
    bool staysOnCells() const { return m_staysOnCells; }

private:
    std::vector<std::optional<grid::Position>> m_cells;
    std::vector<Edge> m_edges;
    std::unordered_set<quint64> m_walked;
    grid::Position m_reach;
    bool m_staysOnCells = true;
};

} // namespace es
