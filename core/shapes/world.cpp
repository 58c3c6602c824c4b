#include "world.h"

#include "worldfinder.h"

#include "core/base/text.h"

namespace es {
namespace {

using Candidate = WorldFinder::Candidate;

class WorldBuilder
{
public:
    WorldBuilder(const Turn &turn, const World::Search &search, World &world)
        : m_turn(turn), m_search(search), m_world(world), m_finder(turn, search, world)
    {
        placeNodes();
        placeOnLine();
        std::erase_if(m_layers, [](const Candidate &layer) { return layer.things.empty(); });
        if (std::ranges::none_of(m_layers, &Candidate::isCertain))
            return;
        if (search.earlier && !world.size)
            world.size = search.earlier->size;
        const std::vector<bool> belongs = mapped<std::vector<bool>>(
            m_layers, [this](const Candidate &layer) { return layer.isCertain || fitsAmongOthers(layer); });
        for (std::size_t index = 0; index < m_layers.size(); ++index) {
            if (belongs[index])
                add(std::move(m_layers[index]));
        }
        keepEarlierWalls();
    }

private:
    bool fitsAmongOthers(const Candidate &doubtful) const
    {
        QList<QPointF> certain{QPointF()};
        if (m_world.size)
            certain << QPointF(1, 1) * std::max(m_world.size->size.width(), m_world.size->size.height());
        for (const Candidate &layer : m_layers) {
            for (std::size_t index = 0; layer.isCertain && index < layer.things.size(); ++index)
                certain << layer.things[index].points;
        }
        const QRectF known = boundsOf(certain);
        const double margin = m_world.size ? 0.5 : 10 + std::max(known.width(), known.height());
        const QRectF room = known.marginsAdded({0.5, 0.5, margin, margin});
        return m_world.layout.empty() && m_world.order != Spot::Order::LatitudeLongitude
               && std::ranges::all_of(doubtful.things, [&](const World::Thing &thing) {
                      return room.contains(thing.points.first());
                  });
    }

    /// A state mostly repeats the observation, and an observation may have a summary of its own details.
    void add(World::Layer layer)
    {
        const auto isInState = [](const World::Layer &each) { return isAtOrBelow(each.origin, "/state"); };
        for (const World::Layer &known : m_world.layers) {
            const bool isElsewhere = isInState(known) != isInState(layer);
            const auto hasSamePlaces = [&] {
                return std::ranges::equal(known.things, layer.things, {}, &World::Thing::points,
                                          &World::Thing::points);
            };
            if (known.name == layer.name ? known.shape == layer.shape && (isElsewhere || hasSamePlaces())
                                         : isElsewhere && known.role == layer.role && hasSamePlaces())
                return;
        }
        if (m_world.layerNamed(layer.name))
            layer.name = pathCaption(layer.origin);
        while (m_world.layerNamed(layer.name))
            layer.name += QChar(u'′');
        m_world.layers.push_back(std::move(layer));
    }

    void keepEarlierWalls()
    {
        if (!m_search.earlier)
            return;
        for (const World::Layer &layer : m_search.earlier->layers) {
            if (layer.role != MapRole::Obstacle || m_world.layerNamed(layer.name)
                || !m_turn.field(layer.origin).is_null())
                continue;
            for (World::Thing &thing : m_world.layers.emplace_back(layer).things)
                thing.value = nullptr;
        }
    }

    /// Puts a thing whose place is an id where that node or thing is. Nodes without coordinates are laid out.
    void placeNodes()
    {
        Graph &graph = m_world.graph;
        if (graph.edges().empty() && m_finder.visitors.empty())
            return;
        QHash<QString, QPointF> places;
        for (const Candidate &layer : m_layers) {
            for (const World::Thing &thing : layer.things) {
                if (!thing.id.is_null() && layer.role != MapRole::Agent && !layer.name.contains('.'))
                    places.insert(plainText(thing.id),
                                  places.value(plainText(thing.id), thing.points.first()));
            }
        }
        const bool hasCoordinates = std::ranges::any_of(
            m_layers, [](const Candidate &layer) { return layer.isCertain && !layer.things.empty(); });
        if (!hasCoordinates)
            places = layOutGraph();
        for (const auto &[one, other] : graph.edges()) {
            const auto from = places.constFind(plainText(graph.nodes()[one]));
            const auto to = places.constFind(plainText(graph.nodes()[other]));
            if (from != places.cend() && to != places.cend())
                m_world.edges.emplace_back(*from, *to);
        }
        for (WorldFinder::Visitor &visitor : m_finder.visitors) {
            const auto place = places.constFind(plainText(*visitor.node));
            Candidate &layer = m_layers[visitor.layer];
            const bool isId =
                visitor.node->is_string()
                || ((visitor.isNamedAsPlace || visitor.isInZone) && graph.find(*visitor.node) >= 0);
            if (place != places.cend() && isId) {
                layer.things.push_back(visitor.thing);
                layer.things.back().points = {*place};
            }
        }
    }

    /// Places that have only names make a world if an agent is at one and a goal or an errand is at another.
    bool addNamedPlaces()
    {
        std::vector<WorldFinder::Visitor> placed = m_finder.visitors;
        std::erase_if(placed, [this](const WorldFinder::Visitor &visitor) {
            return !m_layers[visitor.layer].isCertain || !(visitor.node->is_string() || visitor.isInZone);
        });
        const auto isAgent = [this](const WorldFinder::Visitor &visitor) {
            return m_layers[visitor.layer].role == MapRole::Agent && visitor.isNamedAsPlace;
        };
        // A customer has a location too, but no destination.
        const auto isErrand = [&](const WorldFinder::Visitor &visitor) {
            return !isAgent(visitor)
                   && (visitor.isInZone || !visitor.isNamedAsPlace
                       || m_layers[visitor.layer].role == MapRole::Goal);
        };
        const bool wasLaidOut = !m_world.graph.nodes().empty();
        if (std::ranges::none_of(placed, isAgent) || (!wasLaidOut && std::ranges::none_of(placed, isErrand)))
            return false;
        for (const WorldFinder::Visitor &visitor : placed)
            m_world.graph.addNode(*visitor.node);
        return true;
    }

    QHash<QString, QPointF> layOutGraph()
    {
        constexpr std::size_t fewestNodes = 3;
        Graph &graph = m_world.graph;
        const World *earlier = m_search.earlier.get();
        const bool isPartial = graph.edges().empty();
        if (isPartial && earlier)
            graph = earlier->graph;
        const auto agent =
            std::ranges::find_if(m_finder.visitors, [this](const WorldFinder::Visitor &visitor) {
                return m_layers[visitor.layer].role == MapRole::Agent;
            });
        if (isPartial && m_finder.neighbours && agent != m_finder.visitors.end()) {
            for (int node = 0; node < m_finder.nodeCount; ++node)
                graph.addNode(node);
            for (const Json &neighbour : *m_finder.neighbours)
                graph.addEdge(*agent->node, neighbour);
        }
        const bool hasNoRoads = graph.edges().empty();
        if ((hasNoRoads && !addNamedPlaces()) || graph.nodes().size() < fewestNodes)
            return {};
        for (const World::Thing &node : std::as_const(m_finder.nodes))
            graph.addNode(node.id);

        // Nodes stay where they were, although a road may have closed.
        const bool isKnown =
            earlier && !earlier->layout.empty() && std::ranges::all_of(graph.nodes(), [&](const Json &id) {
                return earlier->graph.find(id) >= 0;
            });
        if (isKnown) {
            for (const Json &id : graph.nodes())
                m_world.layout.push_back(earlier->layout[earlier->graph.find(id)]);
        } else {
            m_world.layout = isPartial || m_search.isGlance ? graph.onCircle() : graph.laidOut();
        }
        Candidate nodes{{"nodes", World::Shape::Node}};
        QHash<QString, QPointF> places;
        for (std::size_t index = 0; index < graph.nodes().size(); ++index) {
            const Json &id = graph.nodes()[index];
            nodes.things.push_back(m_finder.nodes.value(plainText(id), {{}, 0, id}));
            nodes.things.back().points = {places[plainText(id)] = m_world.layout[index]};
        }
        m_layers.push_back(std::move(nodes));
        return places;
    }

    /// An agent whose place is one whole number, with the world's size or with something else so placed.
    void placeOnLine()
    {
        constexpr int longestLine = 200;
        if (std::ranges::any_of(
                m_layers, [](const Candidate &layer) { return layer.isCertain && !layer.things.empty(); }))
            return;
        std::vector<WorldFinder::Visitor> placed = m_finder.visitors;
        std::erase_if(placed, [&](const WorldFinder::Visitor &visitor) {
            const Json &place = *visitor.node;
            return &place != visitor.thing.value || !PlaceName::of(leafName(visitor.thing.path)).saysPlace
                   || !place.is_number_integer() || place < 0 || place > longestLine;
        });
        const auto isAgent = [this](const WorldFinder::Visitor &visitor) {
            // A trader has a current position too.
            const Candidate &layer = m_layers[visitor.layer];
            return layer.role == MapRole::Agent
                   && (m_world.size || (layer.name != "current" && layer.name != "agent"));
        };
        if (std::ranges::none_of(placed, isAgent) || (!m_world.size && std::ranges::all_of(placed, isAgent)))
            return;
        m_world.order = Spot::Order::XY;
        m_world.isLine = true;
        for (WorldFinder::Visitor &visitor : placed) {
            visitor.thing.points = {QPointF(visitor.node->get<double>(), 0)};
            m_layers[visitor.layer].things.push_back(visitor.thing);
        }
    }

    const Turn &m_turn;
    const World::Search &m_search;
    World &m_world;
    WorldFinder m_finder;
    std::vector<Candidate> &m_layers = m_finder.candidates;
};

} // namespace

World World::of(const Turn &turn, const Search &search)
{
    World world;
    const WorldBuilder builder(turn, search, world);
    return world;
}

std::size_t World::thingCount() const
{
    std::size_t count = 0;
    for (const Layer &layer : layers)
        count += layer.things.size();
    return count;
}

const World::Layer *World::layerNamed(const QString &name) const
{
    const auto found = std::ranges::find(layers, name, &Layer::name);
    return found == layers.end() ? nullptr : &*found;
}

QRectF boundsOf(const QList<QPointF> &points)
{
    const auto [left, right] = std::ranges::minmax(points, {}, &QPointF::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &QPointF::y);
    return {QPointF(left.x(), top.y()), QPointF(right.x(), bottom.y())};
}

} // namespace es
