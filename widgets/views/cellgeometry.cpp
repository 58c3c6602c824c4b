#include "cellgeometry.h"

#include "widgets/theme/theme.h"

#include <cmath>

namespace es {

CellGeometry::CellGeometry(const QRect &bounds, int rows, int columns)
    : m_rows(std::max(rows, 1)),
      m_columns(std::max(columns, 1)),
      m_side(std::min({static_cast<double>(bounds.width()) / m_columns,
                       static_cast<double>(bounds.height()) / m_rows, double{theme::largestCell}}))
{
    // Whole pixels keep the edges sharp.
    if (m_side >= 2)
        m_side = std::floor(m_side);
    m_origin = {bounds.left() + std::floor((bounds.width() - m_side * m_columns) / 2),
                bounds.top() + std::floor((bounds.height() - m_side * m_rows) / 2)};
}

std::optional<QPoint> CellGeometry::cellAt(const QPointF &point) const
{
    if (!whole().contains(point))
        return std::nullopt;
    const QPointF offset = (point - m_origin) / m_side;
    return QPoint(std::min(static_cast<int>(offset.x()), m_columns - 1),
                  std::min(static_cast<int>(offset.y()), m_rows - 1));
}

void CellGeometry::fillTile(QPainter &painter, int row, int column, const QColor &color) const
{
    if (m_side < smallestLabelled)
        return painter.fillRect(cell(row, column).toRect().adjusted(0, 0, -1, -1), color);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(tile(row, column), corner(), corner());
}

void CellGeometry::outlineTile(QPainter &painter, int row, int column, const QPen &pen) const
{
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(tile(row, column), corner(), corner());
}

QRectF CellGeometry::tile(int row, int column) const
{
    const double inset = m_side < 24 ? 0.5 : m_side < 48 ? 1 : 2;
    return cell(row, column).adjusted(inset, inset, -inset, -inset);
}

double CellGeometry::corner() const
{
    return std::min<double>(theme::radius, m_side / 10);
}

} // namespace es
