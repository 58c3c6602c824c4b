#pragma once

#include "field.h"
#include "graph.h"
#include "places.h"

#include <QLineF>
#include <QRectF>

namespace es {

/// The smallest rectangle around the points, of which there is at least one.
QRectF boundsOf(const QList<QPointF> &points);

/// Everything in a turn that has a position. Coordinates are in the environment's own order, as in Spot.
struct World
{
    /// More things are left out.
    static constexpr std::size_t mostThings = 20'000;

    enum class Shape { Point, Rectangle, Circle, Path, Polygon, Node };

    struct Thing
    {
        /// The place. For a rectangle, two opposite corners, and for a path or a polygon, all its points.
        QList<QPointF> points;
        double radius = 0;
        /// Null if it has none.
        Json id = {};
        /// For a thing in JSON inside a string, the path of that string.
        FieldPath path = {};
        /// What the environment says of the thing. It lives as long as the world.
        const Json *value = nullptr;
        /// The second corner is the first plus a size, so that on cells it lies outside the rectangle.
        bool isOpenEnded = false;
    };

    struct Layer
    {
        /// Such as "drones" or "orders.pickup". No two layers have the same.
        QString name;
        Shape shape = Shape::Point;
        MapRole role = MapRole::Other;
        /// The list or the field that the layer was found in.
        FieldPath origin = {};
        std::vector<Thing> things = {};
    };

    struct Search
    {
        /// A field that the user wants on the map, whatever its name.
        FieldPath chosen = {};
        /// The world of an earlier turn, for what an environment says only once: its size, walls and graph.
        std::shared_ptr<const World> earlier = {};
        /// Looks at a few items of each list, which is enough to tell whether there is a world.
        bool isGlance = false;
    };

    static World of(const Turn &turn, const Search &search);

    bool isEmpty() const { return layers.empty(); }
    std::size_t thingCount() const;
    const Layer *layerNamed(const QString &name) const;

    std::vector<Layer> layers;
    std::vector<QLineF> edges;
    Spot::Order order = Spot::Order::Pair;
    /// Every place is one number.
    bool isLine = false;
    std::optional<WorldSize> size;
    /// The grids that might lie under the things.
    std::vector<ObservedField> boards;

    /// Empty unless the nodes have no coordinates, so that the places are ours.
    std::vector<QPointF> layout;
    Graph graph;
    /// Owns what `boards` and the things' values refer to.
    std::vector<SharedJson> sources;
};

} // namespace es
