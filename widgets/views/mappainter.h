#pragma once

#include "legend.h"

#include "core/shapes/mapscene.h"

namespace es {

/// Where each thing of a scene is on the screen, and how it is drawn.
class MapPainter
{
public:
    /// A thing on the screen.
    struct Mark
    {
        const World::Layer *layer;
        const World::Thing *thing;
        QRectF box;
    };

    /// `view` takes MapScene::drawn() points to pixels. The scene must outlive the painter.
    MapPainter(const MapScene &scene, const BoardStyle &style, const QTransform &view);

    static Legend::Entry lookOf(const MapScene &scene, const World::Layer &layer, const BoardStyle &style);
    static Legend legendOf(const MapScene &scene, const BoardStyle &style);

    /// From the bottom up.
    const std::vector<Mark> &marks() const { return m_marks; }
    /// The topmost, or null.
    const Mark *markAt(const QPointF &point) const;

    /// The floor, the grid on it and the axes' numbers. They change less often than the things.
    void paintGround(QPainter &painter, const QRectF &area) const;
    void paintThings(QPainter &painter, const QRectF &area) const;
    static void paintOutline(QPainter &painter, const Mark &mark, const QPen &pen);

private:
    QPointF onScreen(const QPointF &place) const { return m_view.map(m_scene.drawn(place)); }
    void placePoints();
    void paintAxes(QPainter &painter, const QRectF &floor) const;
    void paintTrails(QPainter &painter) const;
    void paintShape(QPainter &painter, const Mark &mark, const QColor &color) const;
    /// A label that would cover another is left out. `taken` holds the room of those so far.
    void paintLabel(QPainter &painter, const Mark &mark, const QColor &color, QRegion &taken) const;

    const MapScene &m_scene;
    const BoardStyle m_style;
    const QTransform m_view;
    /// The side of a cell, and of a thing that has its place to itself.
    const double m_cell = m_view.m11();
    double m_side;
    std::vector<Mark> m_marks;
};

} // namespace es
