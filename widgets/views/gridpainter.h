#pragma once

#include "cellgeometry.h"

#include "core/shapes/trail.h"
#include "widgets/theme/theme.h"

namespace es {

/// Draws the layers of a scene, as large as fits in the middle of `bounds`.
class GridPainter
{
public:
    GridPainter(QPainter &painter, const QRect &bounds, const GridScene &scene);

    /// `visits` is by cell, or empty. A visited cell shows its count, or what `caption` gives for it.
    void paintCells(const std::vector<int> &visits = {},
                    const std::function<QString(std::size_t cell)> &caption = {});
    void paintTrail(std::span<const Trail::Edge> edges);
    /// `asOutline` keeps the cell's visit count readable.
    void paintAgent(bool asOutline = false);

private:
    QPointF centreOf(grid::Position cell) const { return m_geometry.cell(cell.row, cell.column).center(); }
    QColor fill(grid::Kind kind, bool detailed) const;
    void paintMark(const QPointF &centre, grid::Kind kind);

    QPainter &m_painter;
    const GridScene &m_scene;
    const CellGeometry m_geometry;
    const double m_side = m_geometry.side();
    const theme::Colors &m_colors = theme::colors();
};

} // namespace es
