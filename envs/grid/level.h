#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace es::grid {

enum class Kind : std::uint8_t {
    Floor,
    Wall,
    Hazard,
    Pickup,
    Goal,
    Key,
    Door,
    Box,
    Target,
    BoxOnTarget,
    Portal
};

/// The names of the kinds, in level files and in the state's `grid`.
constexpr auto choices(Kind)
{
    return std::array{"floor", "wall", "hazard", "pickup",        "goal",  "key",
                      "door",  "box",  "target", "box_on_target", "portal"};
}

struct Tile
{
    Kind kind = Kind::Floor;
    /// What a move onto the tile gives, or for a wall a move against it.
    double reward = 0.0;
    bool endsEpisode = false;
    /// A portal leads to the next one with the same sign, in reading order.
    char32_t sign = 0;
};

struct Position
{
    int row = 0;
    int column = 0;

    bool operator==(const Position &) const = default;
};

struct Level
{
    static constexpr int maxSide = 512;
    static constexpr int wholeMap = maxSide;

    int rows = 0;
    int columns = 0;
    /// Row by row.
    std::vector<Tile> tiles;
    /// The seed picks one. Never empty.
    std::vector<Position> starts;
    /// What a pick-up's cell gives once it is empty.
    double stepReward = -0.1;
    /// What a move against the edge gives.
    double edgeReward = -0.1;
    /// The chance that a move goes to one side instead.
    double slip = 0.0;
    /// 0 for no limit.
    std::int64_t maxSteps = 0;
    /// What pushing a box onto a target gives, on top of the move. Pushing it off costs as much.
    double targetReward = 0.5;
    /// What the move that covers the last target gives instead.
    double solvedReward = 1.0;
    /// How many cells around the agent the observation shows as text: 0 for none, up to wholeMap.
    int sight = 0;

    bool has(Kind kind) const { return std::ranges::find(tiles, kind, &Tile::kind) != tiles.end(); }
    bool hasTargets() const { return has(Kind::Target) || has(Kind::BoxOnTarget); }
    /// Whether more than the agent's cell and the pick-ups decides what a move does.
    bool isPuzzle() const
    {
        return std::ranges::any_of(tiles, [](const Tile &each) { return each.kind > Kind::Goal; });
    }

    bool contains(Position at) const
    {
        return at.row >= 0 && at.row < rows && at.column >= 0 && at.column < columns;
    }
    std::size_t indexOf(Position at) const
    {
        return static_cast<std::size_t>(at.row) * static_cast<std::size_t>(columns)
               + static_cast<std::size_t>(at.column);
    }
    const Tile &tile(Position at) const { return tiles[indexOf(at)]; }
};

/// Levels as tasks.
struct LevelSet
{
    struct Entry
    {
        std::string id;
        Level level;
    };
    struct Split
    {
        std::string name;
        std::vector<Entry> entries;
    };

    std::vector<Split> splits;
};

} // namespace es::grid
