#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace es::grid {

enum class Kind : std::uint8_t { Floor, Wall, Hazard, Pickup, Goal };

/// The names of the kinds, in level files and in the state's `grid`.
constexpr auto choices(Kind)
{
    return std::array{"floor", "wall", "hazard", "pickup", "goal"};
}

struct Tile
{
    Kind kind = Kind::Floor;
    /// What a move onto the tile gives, or for a wall a move against it.
    double reward = 0.0;
    bool endsEpisode = false;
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

} // namespace es::grid
