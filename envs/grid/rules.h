#pragma once

#include "level.h"

#include <array>
#include <string>

/// What a move does. The engine and the solver both play by this.

namespace es::grid {

enum class Direction { Up, Down, Left, Right };

/// A move that slips goes one of these two ways, each as often as the other.
constexpr std::array<Direction, 2> sidewaysOf(Direction intended)
{
    const bool isVertical = intended == Direction::Up || intended == Direction::Down;
    return isVertical ? std::array{Direction::Left, Direction::Right}
                      : std::array{Direction::Up, Direction::Down};
}

/// What an episode has changed. Sessions share the level, so that a thousand of them on a large map stay
/// small.
struct Situation
{
    Situation() = default;
    Situation(const Level &level, Position start);

    /// What is at the cell now.
    Tile tileAt(const Level &level, Position at) const;

    Position agent;
    int keys = 0;
    /// Both hold cells' indices in rising order: the pick-ups, keys and doors that are gone, and the boxes.
    std::u32string emptied;
    std::u32string boxes;
    int openTargets = 0;
};

struct Outcome
{
    const char *message;
    double reward;
    bool endsEpisode = false;
    bool wins = false;
};

Outcome move(const Level &level, Situation &situation, Direction direction);

/// The map within Level::sight of the agent, one row a line. What lies beyond the edge is a wall.
std::string mapText(const Level &level, const Situation &situation);
/// Sentences that explain the symbols of this level's map, for a model that sees no schema.
std::string mapLegend(const Level &level);

} // namespace es::grid
