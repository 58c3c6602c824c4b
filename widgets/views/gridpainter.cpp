#include "gridpainter.h"

#include "legend.h"

#include "widgets/theme/icons.h"

#include <QPainterPath>

namespace es {

GridPainter::GridPainter(QPainter &painter, const QRect &bounds, const GridScene &scene)
    : m_painter(painter), m_scene(scene), m_geometry(bounds, scene.rows, scene.columns)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme::font(theme::Font::Code));
}

void GridPainter::paintCells(const std::vector<int> &visits,
                             const std::function<QString(std::size_t)> &caption)
{
    const int most = visits.empty() ? 0 : std::ranges::max(visits);
    const bool detailed = m_side >= CellGeometry::smallestDetailed;
    QImage flat(m_scene.columns, m_scene.rows, QImage::Format_RGB32);
    std::size_t index = 0;
    for (int row = 0; row < m_scene.rows; ++row) {
        for (int column = 0; column < m_scene.columns; ++column, ++index) {
            const grid::Kind kind = m_scene.cells[index];
            const int count = visits.empty() ? 0 : visits[index];
            const QColor color =
                count > 0 ? theme::blend(m_colors.floor, m_colors.primary, 0.2 + 0.8 * count / most)
                          : fill(kind, detailed);
            if (!detailed) {
                flat.setPixel(column, row, color.rgb());
                continue;
            }
            m_geometry.fillTile(m_painter, row, column, color);
            // The count takes the place of the mark.
            if (count > 0 && kind != grid::Kind::Floor)
                m_geometry.outlineTile(m_painter, row, column, QPen(fill(kind, false), 2));
            if (count == 0) {
                paintMark(centreOf({row, column}), kind);
            } else if (m_side >= 24) {
                m_painter.setPen(2 * count > most ? m_colors.onPrimary : m_colors.text);
                m_painter.drawText(m_geometry.cell(row, column), Qt::AlignCenter,
                                   caption ? caption(index) : QString::number(count));
            }
        }
    }
    if (!detailed)
        m_painter.drawImage(m_geometry.whole(), flat);
}

void GridPainter::paintTrail(std::span<const Trail::Edge> edges)
{
    const QColor color = theme::blend(m_colors.floor, m_colors.accent, 0.6);
    const double width = std::clamp(std::round(m_side / 8), 1.0, 4.0);
    const QPointF half(width / 2, width / 2);
    m_painter.setPen(QPen(color, width, Qt::SolidLine, Qt::RoundCap));
    for (const Trail::Edge &edge : edges) {
        // A rectangle costs a hundredth of a stroked line.
        if (edge.from.row == edge.to.row || edge.from.column == edge.to.column) {
            const QRectF line = QRectF(centreOf(edge.from), centreOf(edge.to)).normalized();
            m_painter.fillRect(
                QRect((line.topLeft() - half).toPoint(), (line.size() + QSizeF(width, width)).toSize()),
                color);
        } else {
            m_painter.drawLine(centreOf(edge.from), centreOf(edge.to));
        }
    }
}

void GridPainter::paintAgent(bool asOutline)
{
    const QPen pen(m_colors.text, m_side < 24 ? 1 : 2);
    if (asOutline && m_side >= CellGeometry::smallestDetailed)
        return m_geometry.outlineTile(m_painter, m_scene.agent.row, m_scene.agent.column, pen);
    const double size = std::max(m_side * 0.28, 3.5);
    m_painter.setPen(pen);
    m_painter.setBrush(m_colors.accent);
    m_painter.drawEllipse(centreOf(m_scene.agent), size, size);
}

QColor GridPainter::fill(grid::Kind kind, bool detailed) const
{
    switch (kind) {
    case grid::Kind::Floor:
        break;
    case grid::Kind::Wall:
        return m_colors.wall;
    case grid::Kind::Hazard:
        return detailed ? m_colors.hazard : m_colors.hazardMark;
    case grid::Kind::Pickup:
        return detailed ? m_colors.floor : m_colors.pickup;
    case grid::Kind::Goal:
    case grid::Kind::BoxOnTarget:
        return detailed ? m_colors.goal : m_colors.goalMark;
    case grid::Kind::Door:
        return theme::blend(m_colors.floor, m_colors.pickup, detailed ? 0.35 : 0.7);
    case grid::Kind::Key:
        return detailed ? m_colors.floor : m_colors.pickup;
    case grid::Kind::Box:
        return detailed ? m_colors.floor : m_colors.series[1];
    case grid::Kind::Target:
        return detailed ? m_colors.floor : m_colors.goal;
    case grid::Kind::Portal:
        return detailed ? m_colors.floor : m_colors.series[3];
    }
    return m_colors.floor;
}

void GridPainter::paintMark(const QPointF &centre, grid::Kind kind)
{
    const double reach = m_side * 0.22;
    if (kind == grid::Kind::Pickup) {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(m_colors.pickup);
        m_painter.drawEllipse(centre, std::max(m_side * 0.13, 2.5), std::max(m_side * 0.13, 2.5));
    } else if (kind == grid::Kind::Goal) {
        theme::paintIcon(m_painter, "flag-fill",
                         QRectF(centre - QPointF(reach, reach), centre + QPointF(reach, reach)),
                         m_colors.goalMark);
    } else if (kind == grid::Kind::Key || kind == grid::Kind::Door) {
        theme::paintIcon(m_painter, kind == grid::Kind::Key ? "key-fill" : "lock-fill",
                         QRectF(centre - QPointF(reach, reach) * 1.3, QSizeF(reach, reach) * 2.6),
                         m_colors.pickup);
    } else if (kind == grid::Kind::Box || kind == grid::Kind::BoxOnTarget) {
        paintGlyph(m_painter, Glyph::Square, centre, m_side * 0.85,
                   kind == grid::Kind::Box ? m_colors.series[1] : m_colors.goalMark);
        paintGlyph(m_painter, kind == grid::Kind::Box ? Glyph::Outline : Glyph::Ring, centre, m_side * 0.4,
                   m_colors.floor);
    } else if (kind == grid::Kind::Target) {
        paintGlyph(m_painter, Glyph::Ring, centre, m_side * 0.4, m_colors.goalMark);
    } else if (kind == grid::Kind::Portal) {
        paintGlyph(m_painter, Glyph::Ring, centre, m_side * 0.42, m_colors.series[3]);
    } else if (kind == grid::Kind::Hazard) {
        QPainterPath wave(centre - QPointF(reach, 0));
        wave.cubicTo(centre - QPointF(reach * 0.3, reach * 1.3), centre + QPointF(reach * 0.3, reach * 1.3),
                     centre + QPointF(reach, 0));
        m_painter.strokePath(
            wave, QPen(m_colors.hazardMark, std::max(1.2, m_side / 28), Qt::SolidLine, Qt::RoundCap));
    }
}

} // namespace es
