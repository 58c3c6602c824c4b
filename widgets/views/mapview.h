#pragma once

#include "mappainter.h"
#include "turnview.h"

namespace es {

/// Whatever has a place, in layers, with the trails of what has moved. The wheel zooms, and dragging pans.
class MapView : public TurnView
{
    Q_OBJECT

public:
    explicit MapView(Timeline &timeline);

    void display(const View &view) override;
    QMap<QString, QColor> usualColors() const override;
    void zoom(double factor) override { zoomAround(factor, area().center()); }

    /// Makes what play has shown of the axes a part of the map's style.
    void keepAxes();
    const MapScene &scene() const { return m_scene; }
    /// Where a place, in the environment's own coordinates, is in the widget.
    QPointF pointOf(const QPointF &place) const { return transform().map(m_scene.drawn(place)); }

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;

private:
    void setScene(MapScene scene);
    /// The room for the map, without its axes and legend.
    QRectF area() const;
    QTransform transform() const;
    const MapPainter &mapPainter();
    void zoomAround(double factor, const QPointF &point);
    void pick(const QPointF &point, bool steps);
    QString toolTipAt(const QPointF &point);

    std::shared_ptr<MapReader> m_reader;
    FieldPath m_path;
    /// Kept from one episode of an environment to the next.
    MapReader::Axes m_axes;
    QString m_environment;
    MapScene m_scene;
    BoardStyle m_style;
    Legend m_legend;

    double m_zoom = 1;
    QPointF m_pan;
    /// Where the button went down, while that may yet be a click.
    std::optional<QPointF> m_pressedAt;
    QPointF m_draggedTo;
    FieldPath m_pointedAt;
    /// The selected thing, which may be elsewhere in its list at another turn.
    std::pair<QString, Json> m_selected;

    std::optional<MapPainter> m_painter;
    QPixmap m_ground;
    QTransform m_drawnWith;
};

} // namespace es
