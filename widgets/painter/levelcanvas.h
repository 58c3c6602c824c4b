#pragma once

#include "core/grid/leveldraft.h"
#include "core/grid/levelsolver.h"
#include "widgets/views/cellgeometry.h"

#include <QAbstractScrollArea>

namespace es {

/// Draws a level with its solution, and turns the mouse and the keys into strokes.
class LevelCanvas : public QAbstractScrollArea
{
    Q_OBJECT

public:
    LevelCanvas();

    /// Drops the solution if it is for a level of another size.
    void setLevel(grid::Level level);
    void setSolution(Solution solution);
    void setShowsSolution(bool shows);
    /// An agent outside the map is not drawn.
    void setAgent(grid::Position agent);
    /// A factor above 1 zooms in. Zooming out stops when the whole map is visible.
    void zoomBy(double factor);
    /// The rectangle in viewport coordinates.
    QRectF cellRect(grid::Position cell) const;

signals:
    /// `erases` is true for the right mouse button and the Delete key.
    void strokeBegan(es::grid::Position cell, bool erases, bool withShift);
    void strokeMoved(es::grid::Position cell);
    void strokeEnded();
    void strokeCancelled();
    /// `text` describes the cell under the mouse or the cursor.
    void described(const QString &text);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void keyReleaseEvent(QKeyEvent *event) override;
    void focusInEvent(QFocusEvent *event) override;
    void focusOutEvent(QFocusEvent *event) override;

private:
    /// The columns and rows on show.
    QRect shownCells() const;
    CellGeometry cellGeometry() const;
    grid::Position cellNear(const QPointF &point) const;
    void paintStarts(QPainter &painter, const CellGeometry &cells, const QRect &shown) const;
    void paintSolution(QPainter &painter, const CellGeometry &cells, const QRect &shown) const;
    void moveCursor(grid::Position cell);
    void beginStroke(bool erases, bool withShift);
    void endStroke();
    void fitScrollBars();

    grid::Level m_level;
    Solution m_solution;
    bool m_showsSolution = true;
    double m_zoom = 1;
    grid::Position m_cursor;
    grid::Position m_agent{-1, -1};
    bool m_isInStroke = false;
};

} // namespace es
