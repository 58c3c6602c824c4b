#pragma once

#include <QPainter>

#include <optional>

namespace es {

/// Square cells, as large as fit in the middle of some bounds.
class CellGeometry
{
public:
    /// Below this many pixels a cell is one flat colour.
    static constexpr double smallestDetailed = 10;
    /// Below this many pixels a cell has no rounded corners and no text.
    static constexpr double smallestLabelled = 18;

    CellGeometry(const QRect &bounds, int rows, int columns);

    double side() const { return m_side; }
    QRectF whole() const { return {m_origin, QSizeF(m_columns, m_rows) * m_side}; }
    QRectF cell(int row, int column) const
    {
        return {m_origin + QPointF(column, row) * m_side, QSizeF(m_side, m_side)};
    }
    /// Returns the column as x and the row as y.
    std::optional<QPoint> cellAt(const QPointF &point) const;

    /// Fills the cell, leaving a gap to its neighbours.
    void fillTile(QPainter &painter, int row, int column, const QColor &color) const;
    void outlineTile(QPainter &painter, int row, int column, const QPen &pen) const;

private:
    QRectF tile(int row, int column) const;
    double corner() const;

    int m_rows;
    int m_columns;
    double m_side;
    QPointF m_origin;
};

} // namespace es
