#include "gridpainter.h"

#include "widgets/theme/icons.h"

#include <QPainterPath>

#include <cmath>
#include <set>

namespace es {
namespace {

using grid::Kind;
using grid::Position;

/// Below this many pixels a cell is one flat colour.
constexpr double smallestDetailedCell = 10;

class GridPainter
{
public:
    GridPainter(QPainter &painter, const QRect &bounds, const GridScene &scene)
        : m_painter(painter),
          m_scene(scene),
          m_origin(gridCellRect(bounds, scene, {})),
          m_side(m_origin.width())
    {
    }

    void paintCells(const std::vector<int> &visits)
    {
        const int most = visits.empty() ? 0 : std::ranges::max(visits);
        QImage flat(m_scene.columns, m_scene.rows, QImage::Format_RGB32);
        const bool detailed = m_side >= smallestDetailedCell;
        std::size_t index = 0;
        for (int row = 0; row < m_scene.rows; ++row) {
            for (int column = 0; column < m_scene.columns; ++column, ++index) {
                const Kind kind = m_scene.cells[index];
                const int count = visits.empty() ? 0 : visits[index];
                const QColor color = count > 0 ? heat(count, most) : fill(kind, detailed);
                if (detailed)
                    paintCell(cell({row, column}), kind, color, count, 2 * count > most);
                else
                    flat.setPixel(column, row, color.rgb());
            }
        }
        if (!detailed)
            m_painter.drawImage(QRectF(m_origin.topLeft(), QSizeF(flat.size()) * m_side), flat);
    }

    void paintTrail(std::span<const Position> path)
    {
        // Each edge once, so that the cost depends on the map and not on the episode's length.
        std::set<std::array<int, 4>> edges;
        for (std::size_t index = 1; index < path.size(); ++index)
            edges.insert({path[index - 1].row, path[index - 1].column, path[index].row, path[index].column});
        const QColor color = blend(m_colors.floor, m_colors.accent, 0.6);
        m_painter.setPen(QPen(color, std::clamp(m_side / 8, 1.0, 4.0), Qt::SolidLine, Qt::RoundCap));
        for (const auto &[fromRow, fromColumn, toRow, toColumn] : edges)
            m_painter.drawLine(cell({fromRow, fromColumn}).center(), cell({toRow, toColumn}).center());
    }

    void paintAgent(GridOverlay overlay)
    {
        const QRectF bounds = cell(m_scene.agent);
        m_painter.setPen(QPen(m_colors.text, m_side < 24 ? 1 : 2));
        if (overlay == GridOverlay::Visits && m_side >= smallestDetailedCell) {
            m_painter.setBrush(Qt::NoBrush);
            m_painter.drawRoundedRect(tile(bounds), corner(), corner());
            return;
        }
        const double size = std::max(m_side * 0.28, 3.5);
        m_painter.setBrush(m_colors.accent);
        m_painter.drawEllipse(bounds.center(), size, size);
    }

private:
    static QColor blend(const QColor &from, const QColor &to, double share)
    {
        const auto mix = [share](int a, int b) { return qRound(a + (b - a) * share); };
        return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
    }

    QColor heat(int count, int most) const
    {
        return blend(m_colors.floor, m_colors.primary, 0.2 + 0.8 * count / most);
    }

    QColor fill(Kind kind, bool detailed) const
    {
        switch (kind) {
        case Kind::Floor:
            break;
        case Kind::Wall:
            return m_colors.wall;
        case Kind::Hazard:
            return detailed ? m_colors.hazard : m_colors.hazardMark;
        case Kind::Pickup:
            return detailed ? m_colors.floor : m_colors.pickup;
        case Kind::Goal:
            return detailed ? m_colors.goal : m_colors.goalMark;
        }
        return m_colors.floor;
    }

    QRectF cell(Position at) const { return m_origin.translated(at.column * m_side, at.row * m_side); }
    double corner() const { return std::min<double>(theme::radius, m_side / 10); }

    QRectF tile(const QRectF &bounds) const
    {
        const double inset = m_side < 24 ? 0.5 : m_side < 48 ? 1 : 2;
        return bounds.adjusted(inset, inset, -inset, -inset);
    }

    void paintCell(const QRectF &bounds, Kind kind, const QColor &color, int visits, bool hot)
    {
        const QPointF centre = bounds.center();
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(color);
        m_painter.drawRoundedRect(tile(bounds), corner(), corner());
        if (visits > 0) {
            m_painter.setPen(hot ? m_colors.onPrimary : m_colors.text);
            if (m_side >= 24)
                m_painter.drawText(bounds, Qt::AlignCenter, QString::number(visits));
        } else if (kind == Kind::Pickup) {
            m_painter.setBrush(m_colors.pickup);
            m_painter.drawEllipse(centre, std::max(m_side * 0.13, 2.5), std::max(m_side * 0.13, 2.5));
        } else if (kind == Kind::Goal) {
            const QPointF half(m_side * 0.22, m_side * 0.22);
            theme::paintIcon(m_painter, "flag-fill", QRectF(centre - half, centre + half), m_colors.goalMark);
        } else if (kind == Kind::Hazard) {
            const double reach = m_side * 0.22;
            QPainterPath wave(centre - QPointF(reach, 0));
            wave.cubicTo(centre - QPointF(reach * 0.3, reach * 1.3),
                         centre + QPointF(reach * 0.3, reach * 1.3), centre + QPointF(reach, 0));
            m_painter.strokePath(
                wave, QPen(m_colors.hazardMark, std::max(1.2, m_side / 28), Qt::SolidLine, Qt::RoundCap));
        }
    }

    QPainter &m_painter;
    const GridScene &m_scene;
    const theme::Colors &m_colors = theme::colors();
    const QRectF m_origin;
    const double m_side;
};

std::vector<int> countVisits(const GridScene &scene, std::span<const Position> path)
{
    std::vector<int> visits(scene.cells.size());
    for (const Position at : path) {
        if (at.row < scene.rows && at.column < scene.columns)
            ++visits[static_cast<std::size_t>(at.row) * scene.columns + at.column];
    }
    return visits;
}

} // namespace

void paintGrid(QPainter &painter, const QRect &bounds, const GridScene &scene, std::span<const Position> path,
               GridOverlay overlay)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme::font(theme::Font::Code));
    GridPainter grid(painter, bounds, scene);
    grid.paintCells(overlay == GridOverlay::Visits ? countVisits(scene, path) : std::vector<int>());
    if (overlay == GridOverlay::Trail)
        grid.paintTrail(path);
    grid.paintAgent(overlay);
    painter.restore();
}

QRectF gridCellRect(const QRect &bounds, const GridScene &scene, Position cell)
{
    const double fitting =
        std::min({static_cast<double>(bounds.width()) / scene.columns,
                  static_cast<double>(bounds.height()) / scene.rows, double{theme::largestCell}});
    // Whole pixels keep the edges sharp.
    const double side = fitting >= 2 ? std::floor(fitting) : fitting;
    const double left = bounds.left() + std::floor((bounds.width() - side * scene.columns) / 2);
    const double top = bounds.top() + std::floor((bounds.height() - side * scene.rows) / 2);
    return {left + cell.column * side, top + cell.row * side, side, side};
}

} // namespace es
