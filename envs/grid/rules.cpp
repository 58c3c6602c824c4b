#include "rules.h"

namespace es::grid {
namespace {

bool holds(const std::u32string &cells, std::size_t cell)
{
    return std::ranges::binary_search(cells, static_cast<char32_t>(cell));
}

void add(std::u32string &cells, std::size_t cell)
{
    cells.insert(std::ranges::lower_bound(cells, static_cast<char32_t>(cell)), static_cast<char32_t>(cell));
}

Position exitOf(const Level &level, Position portal)
{
    const std::size_t first = level.indexOf(portal);
    std::size_t cell = (first + 1) % level.tiles.size();
    while (level.tiles[cell].kind != Kind::Portal || level.tiles[cell].sign != level.tiles[first].sign)
        cell = (cell + 1) % level.tiles.size();
    return {static_cast<int>(cell) / level.columns, static_cast<int>(cell) % level.columns};
}

Outcome push(const Level &level, Situation &situation, Position box, Position beyond)
{
    const Kind there = level.contains(beyond) ? situation.tileAt(level, beyond).kind : Kind::Wall;
    if (there != Kind::Floor && there != Kind::Target)
        return {"The box is stuck", level.edgeReward};
    const int covered =
        (there == Kind::Target ? 1 : 0) - (situation.tileAt(level, box).kind == Kind::BoxOnTarget ? 1 : 0);
    std::erase(situation.boxes, static_cast<char32_t>(level.indexOf(box)));
    add(situation.boxes, level.indexOf(beyond));
    situation.agent = box;
    situation.openTargets -= covered;
    if (covered > 0 && situation.openTargets == 0)
        return {"Every target has a box", level.solvedReward, true, true};
    return {covered > 0 ? "Pushed a box onto a target" : "Pushed a box",
            level.stepReward + covered * level.targetReward};
}

} // namespace

Situation::Situation(const Level &level, Position start) : agent(start)
{
    for (std::size_t cell = 0; cell < level.tiles.size(); ++cell) {
        const Kind kind = level.tiles[cell].kind;
        if (kind == Kind::Box || kind == Kind::BoxOnTarget)
            boxes.push_back(static_cast<char32_t>(cell));
        openTargets += kind == Kind::Target ? 1 : 0;
    }
}

Tile Situation::tileAt(const Level &level, Position at) const
{
    const std::size_t cell = level.indexOf(at);
    const Tile &drawn = level.tiles[cell];
    const bool isTarget = drawn.kind == Kind::Target || drawn.kind == Kind::BoxOnTarget;
    if (!boxes.empty() && holds(boxes, cell))
        return {isTarget ? Kind::BoxOnTarget : Kind::Box, level.stepReward};
    if (isTarget || drawn.kind == Kind::Box || (!emptied.empty() && holds(emptied, cell)))
        return {isTarget ? Kind::Target : Kind::Floor, level.stepReward};
    return drawn;
}

Outcome move(const Level &level, Situation &situation, Direction direction)
{
    constexpr std::array<Position, 4> offsets{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
    const Position offset = offsets[static_cast<std::size_t>(direction)];
    const Position next{situation.agent.row + offset.row, situation.agent.column + offset.column};
    if (!level.contains(next))
        return {"At the edge", level.edgeReward};
    const Tile entered = situation.tileAt(level, next);
    const auto enter = [&](const char *message, bool empties = false) {
        situation.agent = entered.kind == Kind::Portal ? exitOf(level, next) : next;
        if (empties)
            add(situation.emptied, level.indexOf(next));
        return Outcome{message, entered.reward, entered.endsEpisode, entered.kind == Kind::Goal};
    };
    switch (entered.kind) {
    case Kind::Wall:
        return {"Blocked by a wall", entered.reward, entered.endsEpisode};
    case Kind::Hazard:
        return enter("Hit a hazard");
    case Kind::Pickup:
        return enter("Got a pick-up", true);
    case Kind::Goal:
        return enter("Goal reached");
    case Kind::Key:
        ++situation.keys;
        return enter("Got a key", true);
    case Kind::Door:
        if (situation.keys == 0)
            return {"The door is locked", level.edgeReward};
        --situation.keys;
        return enter("Opened a door", true);
    case Kind::Box:
    case Kind::BoxOnTarget:
        return push(level, situation, next, {next.row + offset.row, next.column + offset.column});
    case Kind::Portal:
        return enter("Went through a portal");
    case Kind::Floor:
    case Kind::Target:
        break;
    }
    return enter("Keep going");
}

std::string mapLegend(const Level &level)
{
    using enum Kind;
    std::string text = "x is your row and y your column. On the map, @ is you, . floor, # a wall";
    for (const auto &[kind, meaning] : {std::pair(Goal, "G the goal"),
                                        {Hazard, "~ a hazard"},
                                        {Pickup, "o a pick-up"},
                                        {Key, "K a key"},
                                        {Door, "D a door that takes a key"},
                                        {Portal, "a digit or P a portal to its twin"}})
        text += level.has(kind) ? std::string(", ") + meaning : "";
    if (level.has(Box) || level.hasTargets())
        text += ", B a box, T a target, * a box on a target, + you on a target";
    return text + '.';
}

std::string mapText(const Level &level, const Situation &situation)
{
    constexpr std::string_view symbols = ".#~oGKDBT*P";
    const Position agent = situation.agent;
    const bool isWhole = level.sight == Level::wholeMap;
    const Position first =
        isWhole ? Position() : Position{agent.row - level.sight, agent.column - level.sight};
    const Position last = isWhole ? Position{level.rows - 1, level.columns - 1}
                                  : Position{agent.row + level.sight, agent.column + level.sight};
    std::string text;
    for (Position at = first; at.row <= last.row; ++at.row) {
        for (at.column = first.column; at.column <= last.column; ++at.column) {
            const Tile tile = level.contains(at) ? situation.tileAt(level, at) : Tile{Kind::Wall};
            const bool hasDigit = tile.kind == Kind::Portal && tile.sign >= U'0' && tile.sign <= U'9';
            text += at == agent ? (tile.kind == Kind::Target ? '+' : '@')
                    : hasDigit  ? static_cast<char>(tile.sign)
                                : symbols[static_cast<std::size_t>(tile.kind)];
        }
        text += at.row < last.row ? "\n" : "";
    }
    return text;
}

} // namespace es::grid
