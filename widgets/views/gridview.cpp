#include "gridview.h"

#include <QHelpEvent>
#include <QToolTip>

#include <cmath>

namespace es {

GridView::GridView(QWidget *parent) : QWidget(parent)
{
    setAccessibleName(tr("Grid"));
}

void GridView::setScene(GridScene scene, std::vector<grid::Position> path)
{
    m_scene = std::move(scene);
    m_path = std::move(path);
    setAccessibleDescription(tr("%1 rows and %2 columns. The agent is at row %3, column %4.")
                                 .arg(m_scene.rows)
                                 .arg(m_scene.columns)
                                 .arg(m_scene.agent.row)
                                 .arg(m_scene.agent.column));
    update();
}

void GridView::setOverlay(GridOverlay overlay)
{
    m_overlay = overlay;
    update();
}

void GridView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    if (!m_scene.cells.empty())
        paintGrid(painter, rect(), m_scene, m_path, m_overlay);
}

bool GridView::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || m_scene.cells.empty())
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const QRectF origin = gridCellRect(rect(), m_scene, {});
    const QPointF offset = (help->pos() - origin.topLeft()) / origin.width();
    const grid::Position at{static_cast<int>(std::floor(offset.y())),
                            static_cast<int>(std::floor(offset.x()))};
    if (!QRect(0, 0, m_scene.columns, m_scene.rows).contains(at.column, at.row)) {
        QToolTip::hideText();
        return true;
    }
    const grid::Kind kind = m_scene.cells[static_cast<std::size_t>(at.row) * m_scene.columns + at.column];
    QToolTip::showText(help->globalPos(),
                       tr("x %1, y %2: %3\nVisits: %4")
                           .arg(at.row)
                           .arg(at.column)
                           .arg(choices(kind)[static_cast<std::size_t>(kind)])
                           .arg(std::ranges::count(m_path, at)),
                       this, gridCellRect(rect(), m_scene, at).toAlignedRect());
    return true;
}

} // namespace es
