#include "gridview.h"

#include "spokenrows.h"

#include <QHelpEvent>
#include <QToolTip>

namespace es {

GridView::GridView()
{
    setAccessibleName(tr("Grid"));
    setSpokenRows(this, [this] {
        return spokenCells(m_scene.cells.empty() ? 0 : m_scene.rows, m_scene.columns,
                           [this](int row, int column) {
                               const grid::Kind kind =
                                   m_scene.cells.at(static_cast<std::size_t>(row) * m_scene.columns + column);
                               const QString name = choices(kind).at(static_cast<std::size_t>(kind));
                               return row == m_scene.agent.row && column == m_scene.agent.column
                                          ? tr("agent on %1").arg(name)
                                          : name;
                           });
    });
}

void GridView::setScene(GridScene scene, std::shared_ptr<const Trail> trail, int turn, Overlay overlay)
{
    if (scene.cells != m_scene.cells || scene.columns != m_scene.columns || trail != m_trail)
        m_cells = {};
    m_scene = std::move(scene);
    m_trail = std::move(trail);
    m_turn = turn;
    m_overlay = overlay;
    setAccessibleDescription(tr("%1 rows and %2 columns. The agent is at row %3, column %4.")
                                 .arg(m_scene.rows)
                                 .arg(m_scene.columns)
                                 .arg(m_scene.agent.row)
                                 .arg(m_scene.agent.column));
    update();
}

QRectF GridView::cellRect(grid::Position cell) const
{
    return CellGeometry(rect(), m_scene.rows, m_scene.columns).cell(cell.row, cell.column);
}

std::optional<grid::Position> GridView::cellAt(const QPointF &point) const
{
    const std::optional<QPoint> at = CellGeometry(rect(), m_scene.rows, m_scene.columns).cellAt(point);
    if (!at || m_scene.cells.empty())
        return std::nullopt;
    return grid::Position{at->y(), at->x()};
}

void GridView::updateLayer()
{
    const std::span<const Trail::Edge> edges = m_trail->edgesUntil(m_turn);
    const bool isStale = m_cells.size() != size() * devicePixelRatio();
    if (isStale) {
        m_cells = QPixmap(size() * devicePixelRatio());
        m_cells.setDevicePixelRatio(devicePixelRatio());
        m_cells.fill(theme::colors().canvas);
        QPainter painter(&m_cells);
        GridPainter(painter, rect(), m_scene).paintCells();
    }
    if (isStale || edges.size() < m_edgesDrawn) {
        m_layer = m_cells;
        m_edgesDrawn = 0;
    }
    QPainter painter(&m_layer);
    GridPainter(painter, rect(), m_scene)
        .paintTrail(edges.subspan(std::exchange(m_edgesDrawn, edges.size())));
}

void GridView::paintEvent(QPaintEvent * /*event*/)
{
    if (m_scene.cells.empty())
        return;
    if (m_overlay == Overlay::Trail)
        updateLayer();
    QPainter painter(this);
    GridPainter grid(painter, rect(), m_scene);
    if (m_overlay == Overlay::Trail)
        painter.drawPixmap(0, 0, m_layer);
    else
        grid.paintCells(m_trail->visitsUntil(m_turn, m_scene));
    grid.paintAgent(m_overlay == Overlay::Visits);
}

bool GridView::event(QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::PaletteChange || type == QEvent::StyleChange)
        m_cells = {};
    if (type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick) {
        if (const auto at = cellAt(static_cast<QMouseEvent *>(event)->position()))
            emit picked(*at, type == QEvent::MouseButtonDblClick);
        return true;
    }
    if (type != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const std::optional<grid::Position> at = cellAt(help->pos());
    if (!at) {
        QToolTip::hideText();
        return true;
    }
    const std::size_t index = static_cast<std::size_t>(at->row) * m_scene.columns + at->column;
    QToolTip::showText(help->globalPos(),
                       tr("Row %1, column %2: %3\nVisits: %4")
                           .arg(at->row)
                           .arg(at->column)
                           .arg(choices(grid::Kind())[static_cast<std::size_t>(m_scene.cells[index])])
                           .arg(m_trail->visitsUntil(m_turn, m_scene)[index]),
                       this, cellRect(*at).toAlignedRect());
    return true;
}

} // namespace es
