#include "position.h"

#include "captions.h"
#include "document.h"

namespace es {
namespace {

std::optional<grid::Position> cellOf(const Json &value, bool firstIsRow)
{
    const std::optional<PositionAxes> axes = axesOf(value, {});
    const std::optional<int> first = axes ? gridIndex(valueAt(value, axes->first)) : std::nullopt;
    const std::optional<int> second = axes ? gridIndex(valueAt(value, axes->second)) : std::nullopt;
    if (!first || !second)
        return std::nullopt;
    return firstIsRow ? grid::Position{*first, *second} : grid::Position{*second, *first};
}

/// Rows of 0 and 1 whose name says that they are a maze; else null.
const Json &wallsOf(const Turn &turn)
{
    for (const Json *holder :
         {&turn.observation(), &member(turn.observation(), "metadata"), turn.state.get()}) {
        for (const char *name : {"maze", "walls", "obstacles"}) {
            const Json &rows = member(*holder, name);
            const auto isFlag = [](const Json &cell) { return cell == 0 || cell == 1 || cell.is_boolean(); };
            if (rows.is_array() && !isHeavy(rows) && rows.size() > 2 && rows[0].is_array()
                && rows[0].size() > 2 && std::ranges::all_of(rows, [&](const Json &row) {
                       return row.is_array() && std::ranges::all_of(row, isFlag);
                   }))
                return rows;
        }
    }
    static const Json none;
    return none;
}

bool isWall(const Json &walls, double row, double column)
{
    return numberOf(valueAt(walls, compose("/%1/%2", row, column).toStdString())) == 1.0;
}

} // namespace

bool looksLikePosition(const ObservedField &field)
{
    static const QRegularExpression place("pos$|position|location|loc$|coord|^(agent|player|robot|head|xy)$");
    static const QRegularExpression other(
        "prev|last|goal|target|exit|start|velocity|rotation|size|direction");
    return !field.isNamed(other) && axesOf(field.value, {})
           && (field.value.is_object() || field.isNamed(place)) && !looksLikeTerminal(field)
           && !looksLikeToolResult(field);
}

std::optional<PositionAxes> axesOf(const Json &value, const FieldPath &path)
{
    if (isNumberList(value) && (value.size() == 2 || value.size() == 3))
        return PositionAxes{path + "/0", path + "/1"};
    for (const std::string prefix : {"", "agent_", "player_", "pos_", "position_", "robot_"}) {
        for (const auto &[first, second] : {std::pair("x", "y"), {"row", "col"}, {"row", "column"}}) {
            if (member(value, prefix + first).is_number() && member(value, prefix + second).is_number())
                return PositionAxes{childPath(path, prefix + first), childPath(path, prefix + second),
                                    *first == 'r'};
        }
    }
    return std::nullopt;
}

PositionAxes withAxesAsPlayed(PositionAxes axes, const Episode &episode)
{
    static const QRegularExpression direction(
        R"((?:^|[^a-z])(?:(up|north)|(down|south)|left|right|west|east)(?:$|[^a-z]))");

    constexpr qint64 largestTurn = 16 * limits::kibibyte;
    Turn before;
    for (int index = 0;
         index < std::min(episode.turnCount(), turnsThatTellAxes) && episode.bytesOf(index) < largestTurn;
         ++index) {
        const Turn turn = episode.turn(index);
        const auto change = [&](const FieldPath &path) {
            return numberOf(turn.field(path)).value_or(0.0) - numberOf(before.field(path)).value_or(0.0);
        };
        const QRegularExpressionMatch named = direction.match(actionCaption(turn.input).toLower());
        const double first = change(axes.first);
        const double second = change(axes.second);
        const double one = numberOf(turn.field(axes.first)).value_or(0.0);
        const double other = numberOf(turn.field(axes.second)).value_or(0.0);
        if (const Json &walls = wallsOf(turn); isWall(walls, one, other) != isWall(walls, other, one)) {
            axes.firstIsRow = isWall(walls, other, one);
            break;
        }
        if (index > 0 && named.hasMatch() && (first == 0) != (second == 0)) {
            const bool isVertical = named.hasCaptured(1) || named.hasCaptured(2);
            axes.firstIsRow = isVertical == (first != 0);
            if (isVertical) {
                axes.countsUpward = named.hasCaptured(1) == (first + second > 0);
                break;
            }
        }
        before = turn;
    }
    return axes;
}

GridScene sceneAround(const Turn &turn, const PositionAxes &axes, grid::Position agent, grid::Position reach,
                      const BoardStyle &style)
{
    static const QRegularExpression goalNames("goal|target|exit", QRegularExpression::CaseInsensitiveOption);
    constexpr int smallestSide = 5;

    std::vector<grid::Position> goals;
    const Json &walls = wallsOf(turn);
    int rows = style.rows > 0 || walls.empty() ? style.rows : static_cast<int>(walls.size());
    int columns = style.columns > 0 || walls.empty() ? style.columns : static_cast<int>(walls[0].size());
    for (const Json *holder : {&turn.observation(), turn.state.get()}) {
        const ObservedField among{*holder, *holder, {}};
        rows = rows > 0 ? rows : among.siblingCount({"height", "rows", "grid_height", "grid_size", "size"});
        columns = columns > 0
                      ? columns
                      : among.siblingCount({"width", "columns", "cols", "grid_width", "grid_size", "size"});
        for (auto entry = holder->begin();
             holder->is_object() && holder->size() < mostNamedFields && entry != holder->end(); ++entry) {
            if (const auto goal = toQString(entry.key()).contains(goalNames) ? cellOf(*entry, axes.firstIsRow)
                                                                             : std::nullopt)
                goals.push_back(*goal);
        }
    }

    GridScene scene{
        rows > 0 ? rows : smallestSide, columns > 0 ? columns : smallestSide, {}, agent, axes.countsUpward};
    const auto makeRoomFor = [&](grid::Position cell) {
        scene.rows = std::clamp(scene.rows, cell.row + 1, grid::Level::maxSide);
        scene.columns = std::clamp(scene.columns, cell.column + 1, grid::Level::maxSide);
    };
    std::ranges::for_each(goals, makeRoomFor);
    makeRoomFor(agent);
    makeRoomFor(reach);
    scene.cells.resize(static_cast<std::size_t>(scene.rows) * scene.columns, grid::Kind::Floor);
    for (int row = 0; row < std::min<qsizetype>(scene.rows, std::ssize(walls)); ++row) {
        for (int column = 0; column < std::min<qsizetype>(scene.columns, std::ssize(walls[row])); ++column) {
            if (numberOf(walls[row][column]) == 1.0)
                scene.cells[static_cast<std::size_t>(row) * scene.columns + column] = grid::Kind::Wall;
        }
    }
    for (const grid::Position goal : goals)
        scene.cells[static_cast<std::size_t>(goal.row) * scene.columns + goal.column] = grid::Kind::Goal;
    return scene;
}

} // namespace es
