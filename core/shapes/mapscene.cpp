#include "mapscene.h"

#include "captions.h"
#include "moves.h"

#include "core/base/text.h"

#include <numbers>

namespace es {
namespace {

using Move = MapScene::Move;

constexpr int turnsOfATrail = 100;
constexpr std::size_t mostTrailMoves = 2000;

/// Things are matched by id. Without ids, a list of unchanged length is taken to have kept its order.
std::vector<Move> movesBetween(const World &before, const World &after)
{
    std::vector<Move> moves;
    for (const World::Layer &layer : after.layers) {
        const World::Layer *earlier = before.layerNamed(layer.name);
        // A goal in a new place is a new goal, and has not moved.
        if (!earlier || layer.shape != World::Shape::Point || layer.role == MapRole::Goal
            || layer.role == MapRole::Obstacle)
            continue;
        const std::vector<World::Thing> &were = earlier->things;
        std::size_t next = 0;
        for (const World::Thing &thing : layer.things) {
            constexpr std::size_t mostSkipped = 50;
            const bool isKnown =
                !thing.id.is_null()
                || (were.size() == layer.things.size() && (layer.role != MapRole::Other || were.size() == 1));
            const auto end =
                were.begin() + static_cast<std::ptrdiff_t>(std::min(were.size(), next + mostSkipped));
            const auto start =
                were.begin()
                + static_cast<std::ptrdiff_t>(thing.id.is_null() || were.size() > mostSkipped ? next : 0);
            const auto was = std::ranges::find(start, end, thing.id, &World::Thing::id);
            if (!isKnown || was == end)
                continue;
            next = was - were.begin() + 1;
            if (was->points.first() != thing.points.first())
                moves.push_back({layer.name, was->points.first(), thing.points.first()});
        }
    }
    return moves;
}

bool isOnCell(const QPointF &place)
{
    const auto isIndex = [](double number) {
        return number >= 0 && number <= BoardStyle::largestSide && number == std::floor(number);
    };
    return isIndex(place.x()) && isIndex(place.y());
}

/// Things stand on their own marks in a grid, and never in its walls.
int votesFor(const Board &board, const World &world, bool firstIsRow)
{
    std::vector<int> counts(board.values.size());
    for (const int value : board.cells)
        ++counts[value];
    int votes = 0;
    for (const World::Layer &layer : world.layers) {
        for (const World::Thing &thing : layer.things) {
            const QPoint at =
                (firstIsRow ? thing.points.first() : thing.points.first().transposed()).toPoint();
            if (at.x() >= board.rows || at.y() >= board.columns) {
                votes -= 100;
            } else if (!counts.empty()) {
                const int value = board.cells[static_cast<std::size_t>(at.x()) * board.columns + at.y()];
                const bool isWall = isWallCell(board.values[value]);
                votes += isWall ? (layer.role == MapRole::Obstacle ? 1 : -1)
                         : counts[value] <= std::ssize(layer.things) ? 1
                                                                     : 0;
            }
        }
    }
    return votes;
}

QString placeText(const QPointF &place)
{
    return compose("(%1, %2)", valueCaption(place.x()), valueCaption(place.y()))
        .remove(QRegularExpression(R"(\.0\b)"));
}

} // namespace

QPointF MapScene::drawn(QPointF place) const
{
    place = firstIsRow ? place.transposed() : place;
    return {place.x() * widthScale, countsUpward ? -place.y() : place.y()};
}

QPointF MapScene::placeAt(QPointF point) const
{
    point = {point.x() / widthScale, countsUpward ? -point.y() : point.y()};
    return firstIsRow ? point.transposed() : point;
}

QRectF MapScene::extentOf(const World::Thing &thing, World::Shape shape) const
{
    const double half = isOnCells && shape == World::Shape::Rectangle ? 0.5 : 0;
    QList<QPointF> points = thing.points;
    if (thing.isOpenEnded && isOnCells)
        points.last() -= QPointF(1, 1);
    for (QPointF &point : points)
        point = drawn(point);
    return boundsOf(points).marginsAdded(QMarginsF() + (half + thing.radius));
}

QStringList MapScene::sentences(std::size_t mostListed) const
{
    QStringList sentences;
    if (isOnCells)
        sentences << compose("%1 and %2.", counted(qRound(bounds.height()), "row"),
                             counted(qRound(bounds.width()), "column"));
    for (const World::Layer &layer : world->layers) {
        const auto describe = [&](const World::Thing &thing) {
            const auto node = std::ranges::find(world->layout, thing.points.first());
            const QString place =
                node != world->layout.end()
                    ? "node " + plainText(world->graph.nodes()[node - world->layout.begin()])
                : layer.shape == World::Shape::Point || layer.shape == World::Shape::Circle
                    ? placeText(thing.points.first())
                    : placeText(thing.points.first()) + " to " + placeText(thing.points.last());
            return thing.id.is_null() ? place : plainText(thing.id) + " at " + place;
        };
        sentences << (layer.things.size() > mostListed || layer.shape == World::Shape::Node
                          ? compose("%1: %2.", layer.name, layer.things.size())
                          : compose("%1: %2.", layer.name, mapped(layer.things, describe).join(", ")));
    }
    if (!world->edges.empty())
        sentences << counted(std::ssize(world->edges), "edge") + '.';
    if (ground.rows > 0)
        sentences << compose("Under them: %1.", groundName);
    return sentences;
}

MapReader::MapReader(SharedEpisode episode, FieldPath chosen, Axes axes)
    : m_episode(std::move(episode)), m_chosen(std::move(chosen)), m_axes(axes)
{
}

int MapReader::firstToRead(int index) const
{
    constexpr qint64 mostBytes = 16 * heavyBytes;
    if (index == m_lastRead || index == m_lastRead + 1)
        return index;
    // The turn before is read in any case, since this one may have no world of its own.
    int first = std::max(0, index - 1);
    qint64 bytes = 0;
    for (int turn = first; turn > std::max(0, index - turnsOfATrail) && bytes < mostBytes; --turn) {
        bytes += m_episode->bytesOf(turn - 1);
        first = m_moves.contains(turn) ? first : turn - 1;
    }
    return first;
}

qint64 MapReader::bytesToRead(int index) const
{
    qint64 bytes = m_world ? 0 : m_episode->bytesOf(0);
    for (int turn = firstToRead(index); turn <= index; ++turn)
        bytes += m_episode->bytesOf(turn);
    return bytes;
}

void MapReader::read(int index, const Turn &turn)
{
    auto world = std::make_shared<const World>(World::of(turn, {m_chosen, m_world}));
    const bool follows = std::exchange(m_lastRead, index) == index - 1 && index > 0
                         && m_episode->facts(index).step == m_episode->facts(index - 1).step + 1;
    // Nodes that we laid out have moved, and the things at them have not.
    if (m_world && !world->isEmpty() && m_world->layout.size() != world->layout.size())
        m_moves.clear();
    else if (follows)
        learnAxes(turn.input,
                  m_moves[index] = m_world ? movesBetween(*m_world, *world) : std::vector<Move>());
    std::erase_if(m_moves,
                  [&](const auto &moves) { return std::abs(moves.first - index) > 2 * turnsOfATrail; });
    if (world->isEmpty())
        return;
    for (const World::Layer &layer : world->layers) {
        if (!m_layerRanks.contains(layer.name) && layer.shape != World::Shape::Node)
            m_layerRanks[layer.name] = m_roleCounts[layer.role]++;
        for (const World::Thing &thing : layer.things) {
            m_isOnCells = m_isOnCells && std::ranges::all_of(thing.points, isOnCell);
            m_reach << thing.points;
        }
    }
    if (m_reach.isEmpty())
        m_reach << QPointF();
    const QRectF reach = boundsOf(m_reach);
    m_reach = {reach.topLeft(), reach.bottomRight()};
    m_world = std::move(world);
    // One turn may fit both readings of the grid, so every turn votes until the matter is clear.
    if (const std::optional<Ground> ground = std::abs(m_groundVotes) < 3 ? findGround() : std::nullopt)
        m_groundVotes += votesFor(ground->board, *m_world, true) - votesFor(ground->board, *m_world, false);
}

// x is a column in most environments and a row in some. What an action such as "down" did tells which.
void MapReader::learnAxes(const Json &action, const std::vector<Move> &moves)
{
    const std::optional<Direction> direction =
        moves.empty() || m_axes.countsUpward ? std::nullopt : directionIn(action);
    const auto isOfAgent = [&](const Move &move) {
        return moves.size() == 1 || m_world->layerNamed(move.layer)->role == MapRole::Agent;
    };
    if (!direction || std::ranges::count_if(moves, isOfAgent) != 1)
        return;
    const Move &move = *std::ranges::find_if(moves, isOfAgent);
    const QPointF change = move.to - move.from;
    if ((change.x() == 0) == (change.y() == 0))
        return;
    const bool isVertical = direction == Direction::Up || direction == Direction::Down;
    m_axes.firstIsRow = isVertical == (change.x() != 0);
    if (isVertical)
        m_axes.countsUpward = (direction == Direction::Up) == (change.x() + change.y() > 0);
}

bool MapReader::isOnCells() const
{
    return m_isOnCells && m_world->order != Spot::Order::LatitudeLongitude && m_world->layout.empty();
}

std::optional<MapReader::Ground> MapReader::findGround() const
{
    const World &world = *m_world;
    for (const ObservedField &field : isOnCells() ? world.boards : std::vector<ObservedField>()) {
        const PlaceName &name = PlaceName::of(field.name);
        if (name.hasWord({"local", "view", "window", "patch", "nearby", "surroundings", "sensor", "visible",
                          "fov", "vision"}))
            continue;
        Board board = boardOf(field, {});
        const QSizeF size(board.columns, board.rows);
        const QPointF farthest = m_reach.last();
        const bool covers = (farthest.x() < board.columns && farthest.y() < board.rows)
                            || (farthest.x() < board.rows && farthest.y() < board.columns);
        if (!covers || (world.size && world.size->size != size && world.size->size != size.transposed()))
            continue;
        const bool isOfWalls =
            (name.role == MapRole::Obstacle || name.hasWord({"maze"})) && board.values.size() == 2;
        for (QString &value : board.values)
            value = isOfWalls && !isBlankCell(value) ? "wall" : value;
        return Ground{std::move(board), toQString(field.name)};
    }
    return std::nullopt;
}

void MapReader::setBounds(MapScene &scene, const BoardStyle &style) const
{
    constexpr int smallestSide = 5;
    const World &world = *scene.world;
    QRectF reach = QRectF(scene.drawn(m_reach.first()), scene.drawn(m_reach.last())).normalized();
    for (const World::Layer &layer : world.layers) {
        for (const World::Thing &thing : layer.shape == World::Shape::Circle && !scene.isOnCells
                                             ? layer.things
                                             : std::vector<World::Thing>()) {
            const QRectF extent = scene.extentOf(thing, layer.shape);
            reach = boundsOf({reach.topLeft(), reach.bottomRight(), extent.topLeft(), extent.bottomRight()});
        }
    }
    QSizeF size = scene.ground.rows > 0 ? QSizeF(scene.ground.columns, scene.ground.rows)
                  : world.size          ? world.size->size
                                        : QSizeF(0, 0);
    const QPointF farthest = scene.firstIsRow ? m_reach.last().transposed() : m_reach.last();
    const auto holds = [&](const QSizeF &room) {
        return farthest.x() <= room.width() && farthest.y() <= room.height();
    };
    if (scene.ground.rows == 0 && world.size && world.size->order == WorldSize::Order::Pair
        && scene.firstIsRow)
        size.transpose();
    if (scene.ground.rows == 0 && !holds(size) && holds(size.transposed()))
        size.transpose();
    size = {style.columns > 0 ? style.columns : size.width(), style.rows > 0 ? style.rows : size.height()};

    if (scene.isOnCells) {
        const double columns = std::max(
            farthest.x() + 1,
            size.width() > 0 ? std::min<double>(size.width(), BoardStyle::largestSide) : smallestSide);
        const double rows =
            world.isLine
                ? 1
                : std::max(farthest.y() + 1, size.height() > 0
                                                 ? std::min<double>(size.height(), BoardStyle::largestSide)
                                                 : smallestSide);
        scene.bounds = {-0.5, scene.countsUpward ? 0.5 - std::ceil(rows) : -0.5, std::ceil(columns),
                        std::ceil(rows)};
        return;
    }
    const bool isSized = world.layout.empty() && scene.widthScale == 1 && holds(size)
                         && m_reach.first().x() >= 0 && m_reach.first().y() >= 0 && !size.isEmpty();
    if (isSized)
        reach = QRectF(QPointF(), QPointF(size.width(), scene.countsUpward ? -size.height() : size.height()))
                    .normalized();
    const double side = std::max(reach.width(), reach.height());
    const double margin = side > 0                                        ? side * (isSized ? 0.02 : 0.1)
                          : world.order == Spot::Order::LatitudeLongitude ? 0.01
                                                                          : 1;
    scene.bounds = reach.marginsAdded(QMarginsF() + margin);
}

MapScene MapReader::sceneAt(int index, const Turn &turn, const BoardStyle &style)
{
    const int first = firstToRead(index);
    if (!m_world && first > 0)
        read(0, m_episode->turn(0));
    for (int earlier = first; earlier < index; ++earlier)
        read(earlier, m_episode->turn(earlier));
    if (index != m_lastRead || !m_world)
        read(index, turn);
    if (!m_world)
        return {};

    using enum Spot::Order;
    const World &world = *m_world;
    const bool isOfEarth = world.order == LatitudeLongitude;
    const bool isLaidOut = !world.layout.empty();
    MapScene scene{.world = m_world, .isOnCells = isOnCells(), .layerRanks = m_layerRanks};
    if (std::optional<Ground> ground = findGround()) {
        scene.ground = std::move(ground->board);
        scene.groundName = ground->name;
    }
    const bool hasRows =
        scene.ground.rows > 0 || (world.size && world.size->order == WorldSize::Order::RowsColumns);
    const bool asWritten = world.order == RowColumn || isOfEarth
                           || (m_groundVotes != 0 ? m_groundVotes > 0 : world.order == Pair && hasRows);
    const bool isFixed = isOfEarth || isLaidOut || world.isLine;
    scene.firstIsRow = isFixed ? isOfEarth
                               : style.firstIsRow.value_or(world.order == RowColumn
                                                           || m_axes.firstIsRow.value_or(asWritten));
    scene.countsUpward =
        isFixed ? isOfEarth : style.countsUpward.value_or(m_axes.countsUpward.value_or(!scene.isOnCells));
    if (isOfEarth)
        scene.widthScale = std::clamp(std::cos(m_reach.first().x() * std::numbers::pi / 180), 0.1, 0.9999);
    if (m_groundVotes != 0 && (m_groundVotes > 0) != scene.firstIsRow)
        scene.ground = scene.ground.transposed();
    setBounds(scene, style);

    int oldest = index + 1;
    for (std::size_t count = 0;
         oldest > index - turnsOfATrail && m_moves.contains(oldest - 1) && count < mostTrailMoves;)
        count += m_moves[--oldest].size();
    for (; oldest <= index; ++oldest) {
        scene.trail.insert(scene.trail.end(), m_moves[oldest].begin(), m_moves[oldest].end());
        scene.latestMoves = m_moves[oldest].size();
    }
    return scene;
}

} // namespace es
