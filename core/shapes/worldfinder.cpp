#include "worldfinder.h"

#include "board.h"
#include "textparts.h"

#include "core/base/text.h"

namespace es {
namespace {

using Shape = World::Shape;

/// Whether the object's keys are ids, as in {"d0": {...}, "d1": {...}}, and not the names of fields.
bool isMapOfThings(const Json &object, const std::string &key)
{
    if (!object.is_object() || object.empty() || !object.front().is_structured()
        || object.front().type() != object.back().type())
        return false;
    const std::string &first = object.begin().key();
    const bool isAlike =
        object.front().is_array()
            ? spotOf(object.front()) && spotOf(object.back())
            : !object.front().empty() && hasMember(object.back(), object.front().begin().key());
    return isAlike
           && ((key.ends_with('s') && !PlaceName::of(key).isWrapper)
               || first.find_first_of("0123456789") != std::string::npos);
}

/// Rows of a board can be as short as a place is.
bool holdsBarePlaces(const Json &list, const PlaceName &name)
{
    const Json &first = list.front();
    if (first.is_object() || !spotOf(first) || !spotOf(list.back()))
        return false;
    const bool isNamed = name.saysPlace || name.role != MapRole::Other || name.isPath || name.isPolygon;
    if (first.is_array() && first.size() == 3)
        return isNamed && !name.isWrapper && list.size() != 3;
    return isNamed || !name.hasWord({"board", "grid", "maze", "map", "matrix", "layout"});
}

std::optional<QList<QPointF>> cornersIn(const std::vector<Spot> &spots)
{
    constexpr std::array pairs{std::pair("1", "2"), std::pair("0", "1"), std::pair("min", "max"),
                               std::pair("top_left", "bottom_right")};
    for (const auto &[one, other] : pairs) {
        const auto first = std::ranges::find(spots, QLatin1String(one), &Spot::stem);
        const auto second = std::ranges::find(spots, QLatin1String(other), &Spot::stem);
        if (first != spots.end() && second != spots.end())
            return QList<QPointF>{first->at, second->at};
    }
    return std::nullopt;
}

/// In degrees of latitude, for a place that has one.
double radiusOf(const Json &object, Spot::Order order)
{
    constexpr double kilometresOfADegree = 111.2;
    const double kilometres =
        firstNumberOf(object, {"radius_km"}) + firstNumberOf(object, {"radius_m", "radius_meters"}) / 1000;
    const double plain = order == Spot::Order::RowColumn ? firstNumberOf(object, {"radius"})
                                                         : firstNumberOf(object, {"radius", "r"});
    return order == Spot::Order::LatitudeLongitude
               ? kilometres / kilometresOfADegree
               : std::max(plain, firstNumberOf(object, {"radius_km", "radius_m"}));
}

} // namespace

WorldFinder::Position WorldFinder::Position::at(const std::string &key) const
{
    Position inner = *this;
    inner.enter(key);
    return inner;
}

void WorldFinder::Position::enter(const std::string &key)
{
    path += isInText ? FieldPath() : childPath({}, key);
    ++depth;
}

WorldFinder::WorldFinder(const Turn &turn, const World::Search &search, World &world)
    : m_search(search), m_world(world), m_budget(search.isGlance ? 2000 : 400'000)
{
    PlaceName::forget();
    world.sources = {turn.result, turn.state};
    visitField(turn.observation(), *turn.result, "observation", {});
    visitField(member(*turn.result, "info"), *turn.result, "info", {});
    visitField(member(*turn.result, "metadata"), *turn.result, "metadata", {});
    visitField(*turn.state, *turn.result, "state", {});
}

void WorldFinder::visitField(const Json &value, const Json &parent, const std::string &key,
                             const Position &outer)
{
    constexpr int deepest = 10;
    const PlaceName &name = PlaceName::of(key);
    const bool isInItem = !outer.list.empty();
    if (value.is_number_integer() && !isInItem && name.hasWord({"nodes"}) && name.hasWord({"num", "n"}))
        nodeCount = static_cast<int>(std::clamp<double>(value.get<double>(), 0, Graph::mostNodes));
    if (--m_budget < 0 || outer.depth == deepest || value.empty())
        return;
    if (name.mayNameNode && !name.isIgnored)
        addVisitor(value, parent, key, outer);
    const auto *text = value.get_ptr<const std::string *>();
    if (!value.is_structured() && (!text || (isInItem && !text->starts_with('{') && !text->starts_with('['))))
        return;

    Position position = outer.at(key);
    const bool isChosen = position.path == m_search.chosen && position.depth > 1;
    if ((name.isIgnored && !isChosen) || (isInItem && m_world.graph.readNeighbours(outer.id, key, value))
        || m_world.graph.readEdges(key, value))
        return;
    if (!isInItem && value.is_array() && name.hasWord({"neighbor", "neighbour", "neighbors", "neighbours"})
        && name.hasWord({"nodes"}))
        neighbours = &value;
    if (!name.isWrapper || value.is_array()) {
        const QString own = name.isWrapper || name.stem.isEmpty()                   ? toQString(key)
                            : name.axis == PlaceName::Axis::None && !name.saysPlace ? toQString(key)
                                                                                    : name.stem;
        const bool isOwnPlace = isInItem && name.stem.isEmpty();
        position.layer = isOwnPlace ? outer.layer : isInItem ? outer.layer + '.' + own : own;
        position.role = name.role != MapRole::Other || !isInItem                     ? name.role
                        : name.isPath || isOwnPlace || name.isArea || name.isPolygon ? outer.role
                                                                                     : name.role;
        position.isArea = name.isArea;
    }

    const bool hasPlaces =
        value.is_array() && (holdsBarePlaces(value, name) || (isChosen && spotOf(value.front())));
    if (const std::optional<Spot> spot = isChosen && value.is_array() ? spotOf(value) : std::nullopt)
        add(position, Shape::Point, {{spot->at}, 0, {}, position.path, &value}, spot->order);
    else if (const ObservedField field{value, parent, key};
             !isInItem && !hasPlaces && !name.isArea && looksLikeBoard(field))
        m_world.boards.push_back(field);
    else if (text)
        visitText(value, key, position);
    else if (value.is_array() || isMapOfThings(value, key))
        visitList(value, key, position);
    else
        visitObject(value, position);
}

void WorldFinder::visitText(const Json &text, const std::string &key, const Position &position)
{
    Json inner = jsonInside(text);
    if (!inner.is_structured())
        return;
    const Json &kept = *m_world.sources.emplace_back(std::make_shared<const Json>(std::move(inner)));
    Position inside = position;
    inside.isInText = true;
    inside.list.clear();
    visitField(kept, text, key, inside);
}

void WorldFinder::visitList(const Json &list, const std::string &key, Position position)
{
    constexpr std::size_t itemsOfAGlance = 4;
    const PlaceName &name = PlaceName::of(key);
    const bool isChosen = position.path == m_search.chosen && position.depth > 1;
    // A tool's text comes in a list of parts.
    if (list.is_array() && member(list.front(), "type") == "text")
        return visitField(member(list.front(), "text"), list.front(), "text", position.at("0"));
    const bool isBare = !list.front().is_object();
    const bool isNamed =
        name.saysPlace || name.role != MapRole::Other || name.isPath || name.isPolygon || name.isArea;
    position.isCertain = isChosen || (position.isCertain && (isBare ? isNamed : !name.isTable));
    if (list.is_array() && addLine(list, name, position))
        return;
    if (position.list.empty())
        position.list = position.path;
    std::size_t index = 0;
    // One for all items, so that its texts keep their memory.
    Position inner;
    for (auto item = list.begin();
         item != list.end() && --m_budget > 0 && !(m_search.isGlance && index == itemsOfAGlance);
         ++item, ++index) {
        inner = position;
        inner.enter(list.is_array() ? std::to_string(index) : item.key());
        if (const Json &id = idOf(*item, key); list.is_object() || !id.is_null())
            inner.id = id.is_null() ? Json(item.key()) : id;
        visitItem(*item, key, inner);
    }
}

void WorldFinder::visitItem(const Json &item, const std::string &listKey, Position &position)
{
    const PlaceName &list = PlaceName::of(listKey);
    if (item.is_object()) {
        if (const Json kind = list.isMixed ? firstMember(item, {"type", "kind", "category"}) : Json();
            kind.is_string()) {
            position.layer = shortened(textOf(kind), longestPhrase);
            position.role = PlaceName::of(stringOf(kind)).role;
        }
        if (!position.id.is_null() && nodes.size() < Graph::mostNodes
            && list.hasWord({"nodes", "vertices", "intersections", "junctions"}))
            nodes.insert(plainText(position.id), {{}, 0, position.id, position.path, &item});
        return visitObject(item, position);
    }
    if (const std::optional<Spot> spot = spotOf(item); spot && (item.size() < 3 || position.isCertain))
        return add(position, Shape::Point, {{spot->at}, 0, position.id, position.path, &item}, spot->order);
    if (list.isArea && item.is_array() && item.size() == 4 && std::ranges::all_of(item, &Json::is_number)) {
        const QPointF corner(item[0].get<double>(), item[1].get<double>());
        const QPointF other(item[2].get<double>(), item[3].get<double>());
        // Otherwise the last two are a size.
        if (other.x() >= corner.x() && other.y() >= corner.y() && spotOf(Json::array({item[2], item[3]}))
            && spotOf(Json::array({item[0], item[1]})))
            add(position, Shape::Rectangle, {{corner, other}, 0, position.id, position.path, &item},
                Spot::Order::Pair);
    } else if (item.is_array() && !item.empty()) {
        addLine(item, PlaceName::of(listKey.ends_with('s') ? listKey.substr(0, listKey.size() - 1) : listKey),
                position);
    }
}

bool WorldFinder::addLine(const Json &list, const PlaceName &name, const Position &position)
{
    if (!name.isPath && !name.isPolygon)
        return false;
    QList<QPointF> points;
    Spot::Order order = Spot::Order::Pair;
    for (auto item = list.begin(); item != list.end() && --m_budget > 0; ++item) {
        const std::optional<Spot> spot = spotOf(*item);
        if (!spot)
            return false;
        points.append(spot->at);
        order = spot->order;
    }
    if (!points.isEmpty())
        add(position, name.isPolygon ? Shape::Polygon : Shape::Path,
            {points, 0, position.id, position.path, &list}, order);
    return true;
}

void WorldFinder::visitObject(const Json &object, const Position &position)
{
    if (object.size() > mostNamedFields)
        return;
    const std::vector<Spot> spots = spotsIn(object);
    const bool isThing = !position.list.empty() || (!position.layer.isEmpty() && !spots.empty());
    if (!isThing && !m_world.size)
        m_world.size = worldSizeIn(object);
    addSpots(object, spots, position);
    for (const auto &[key, value] : membersOf(object)) {
        // A tool's result has its data three times over.
        const bool isCopy = (key == "structured_content" || key == "content")
                            && member(object, "data").is_structured() && hasMember(object, "is_error");
        if (!isCopy && std::ranges::count(spots, &key, &Spot::field) == 0)
            visitField(value, object, key, position);
    }
}

void WorldFinder::addSpots(const Json &object, const std::vector<Spot> &spots, const Position &position)
{
    const bool isItem = !position.list.empty();
    const bool mayHaveExtent = isItem || position.isArea;
    const auto thingAt = [&](QList<QPointF> points, double radius = 0) {
        return World::Thing{std::move(points), radius, position.id, position.path, &object};
    };
    if (const std::optional<QList<QPointF>> corners = spots.size() > 1 ? cornersIn(spots) : std::nullopt) {
        if (mayHaveExtent)
            add(position, Shape::Rectangle, thingAt(*corners), spots.front().order);
        return;
    }
    for (const Spot &spot : spots) {
        if (!spot.stem.isEmpty() || position.layer.isEmpty()) {
            const bool isSingle = spot.field && !isItem;
            Position own = isSingle ? position.at(*spot.field) : position;
            own.layer = spot.stem.isEmpty() ? "agent" : isItem ? position.layer + '.' + spot.stem : spot.stem;
            own.role = spot.stem.isEmpty() ? MapRole::Agent : PlaceName::of(spot.stem.toStdString()).role;
            // A lone pair named `target` or `start` is often a range.
            own.isCertain = position.isCertain
                            && (spot.order != Spot::Order::Pair || own.role == MapRole::Agent
                                || PlaceName::of(*spot.field).saysPlace);
            add(own, Shape::Point,
                {{spot.at}, 0, position.id, own.path, isSingle ? &member(object, *spot.field) : &object},
                spot.order);
            continue;
        }
        const double radius = mayHaveExtent ? radiusOf(object, spot.order) : 0;
        QPointF extent = mayHaveExtent ? QPointF(firstNumberOf(object, {"width", "w"}),
                                                 firstNumberOf(object, {"height", "h"}))
                                       : QPointF();
        if (extent.x() > 0 && extent.y() > 0) {
            World::Thing thing = thingAt(
                {spot.at, spot.at + (spot.order == Spot::Order::RowColumn ? extent.transposed() : extent)});
            thing.isOpenEnded = true;
            add(position, Shape::Rectangle, std::move(thing), spot.order);
        } else {
            add(position, radius > 0 ? Shape::Circle : Shape::Point, thingAt({spot.at}, radius), spot.order);
        }
    }
}

void WorldFinder::addVisitor(const Json &value, const Json &parent, const std::string &key,
                             const Position &outer)
{
    const PlaceName &name = PlaceName::of(key);
    const bool isInItem = !outer.list.empty();
    const bool isNamedAsPlace = name.saysPlace || name.hasWord({"node"});
    const bool isListOfNodes =
        value.is_array() && !isInItem && name.hasWord({"node"}) && value.size() <= Graph::mostNodes;
    if ((!value.is_string() && !value.is_number_integer() && !isListOfNodes)
        || name.axis != PlaceName::Axis::None || visitors.size() >= World::mostThings
        || (&value == &idOf(parent, {}) && isInItem) || (key == "zone" && hasMember(parent, "location")))
        return;
    QStringList words = name.stem.split('_', Qt::SkipEmptyParts);
    words.removeIf([&](const QString &word) {
        return word == "node" || word == "zone" || word == "id" || word == "at"
               || (isInItem && word == "current");
    });
    const QString stem = words.join('_');
    Position position = isInItem ? outer : outer.at(key);
    if (!stem.isEmpty()) {
        position.layer = isInItem ? outer.layer + '.' + stem : stem;
        position.role = PlaceName::of(stem.toStdString()).role;
    } else if (position.layer.isEmpty()) {
        position.layer = "agent";
        position.role = MapRole::Agent;
    }
    const std::size_t layer = layerFor(position, Shape::Point);
    for (const Json &node : value)
        visitors.push_back({layer,
                            {{}, 0, outer.id, position.path, isInItem ? &parent : &value},
                            &node,
                            isNamedAsPlace,
                            name.hasWord({"zone"})});
}

std::size_t WorldFinder::layerFor(const Position &position, Shape shape)
{
    constexpr std::size_t mostLayers = 200;
    const FieldPath &origin = position.list.empty() ? position.path : position.list;
    const auto known = std::find_if(candidates.rbegin(), candidates.rend(), [&](const Candidate &layer) {
        return layer.name == position.layer && layer.shape == shape && layer.origin == origin;
    });
    if (known != candidates.rend())
        return candidates.rend() - known - 1;
    // Data with so many names is no world, and nothing more of it is looked at.
    if (candidates.size() >= mostLayers)
        m_budget = 0;
    candidates.push_back({{position.layer, shape, position.role, origin}, position.isCertain});
    return candidates.size() - 1;
}

void WorldFinder::add(const Position &position, Shape shape, World::Thing thing, Spot::Order order)
{
    if (++m_things > World::mostThings)
        return;
    if (position.isCertain && m_world.order == Spot::Order::Pair)
        m_world.order = order;
    candidates[layerFor(position, shape)].things.push_back(std::move(thing));
}

} // namespace es
