#pragma once

#include "gridpainter.h"

#include <QWidget>

namespace es {

/// A grid with its agent, and either its trail or how often each cell was visited.
class GridView : public QWidget
{
    Q_OBJECT

public:
    enum class Overlay { Trail, Visits };

    GridView();

    /// `trail` is drawn up to `turn`, and may only grow while it is the same object.
    void setScene(GridScene scene, std::shared_ptr<const Trail> trail, int turn, Overlay overlay);
    const GridScene &scene() const { return m_scene; }
    QRectF cellRect(grid::Position cell) const;

signals:
    void picked(es::grid::Position cell, bool isDoubleClick);

protected:
    void paintEvent(QPaintEvent *event) override;
    bool event(QEvent *event) override;

private:
    std::optional<grid::Position> cellAt(const QPointF &point) const;
    void updateLayer();

    GridScene m_scene;
    std::shared_ptr<const Trail> m_trail;
    int m_turn = 0;
    Overlay m_overlay = Overlay::Trail;
    /// m_cells caches the cells; m_layer adds the first `m_edgesDrawn` trail edges, at most one per step.
    QPixmap m_cells;
    QPixmap m_layer;
    std::size_t m_edgesDrawn = 0;
};

} // namespace es
