#pragma once

#include "board.h"
#include "gridscene.h"

#include "core/episode/episode.h"

namespace es {

/// Where a position's two numbers are, and which way they run.
struct PositionAxes
{
    FieldPath first;
    FieldPath second;
    bool firstIsRow = false;
    bool countsUpward = false;

    const FieldPath &row() const { return firstIsRow ? first : second; }
    const FieldPath &column() const { return firstIsRow ? second : first; }
    bool operator==(const PositionAxes &) const = default;
};

/// Recognises an object with x and y or row and column, or a short list whose name suggests a position.
/// Program output and tool results are excluded, since a position is not their main content.
bool looksLikePosition(const ObservedField &field);

/// Returns the axes of a position object or list that is found at `path`.
std::optional<PositionAxes> axesOf(const Json &value, const FieldPath &path);

inline constexpr int turnsThatTellAxes = 20;

/// x is a column in most environments and a row in some. This tells them apart by what actions such as "down"
/// did in the episode's first steps, or by which reading keeps the agent out of the walls.
PositionAxes withAxesAsPlayed(PositionAxes axes, const Episode &episode);

/// Builds a scene around the agent, with any goal and walls that the turn names. The floor is at least
/// `reach`, or has the size that the turn or the style gives.
GridScene sceneAround(const Turn &turn, const PositionAxes &axes, grid::Position agent, grid::Position reach,
                      const BoardStyle &style);

} // namespace es
