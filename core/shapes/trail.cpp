#include "trail.h"

#include <cmath>

namespace es {

void Trail::add(double row, double column, bool follows)
{
    const std::optional<int> down = gridIndex(row);
    const std::optional<int> across = gridIndex(column);
    const std::optional<grid::Position> from = m_cells.empty() || !follows ? std::nullopt : m_cells.back();
    m_cells.emplace_back();
    if (!down || !across)
        return;
    const grid::Position to{*down, *across};
    m_cells.back() = to;
    if (!from || *from == to)
        return;
    const auto number = [](grid::Position cell) {
        return static_cast<quint64>(cell.row) * grid::Level::maxSide + cell.column;
    };
    const quint64 one = number(*from);
    const quint64 other = number(to);
    if (m_walked.insert(std::min(one, other) << 32U | std::max(one, other)).second)
        m_edges.push_back({*from, to, turnCount() - 1});
}

std::span<const Trail::Edge> Trail::edgesUntil(int turn) const
{
    return {m_edges.begin(), std::ranges::upper_bound(m_edges, turn, {}, &Edge::turn)};
}

std::vector<int> Trail::visitsUntil(int turn, const GridScene &scene) const
{
    std::vector<int> visits(scene.cells.size());
    for (const std::optional<grid::Position> &at :
         std::span(m_cells).first(std::min(turn + 1, turnCount()))) {
        if (at && at->row < scene.rows && at->column < scene.columns)
            ++visits[static_cast<std::size_t>(at->row) * scene.columns + at->column];
    }
    return visits;
}

} // namespace es
