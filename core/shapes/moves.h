#pragma once

#include "field.h"

#include <array>

/// What turns a key, a button or a click into an action.
namespace es {

struct Directions
{
    /// The complete actions for up, down, left and right.
    std::array<Json, 4> actions;
    /// The action has no other choice and no other field.
    bool areAllActions = false;
};

/// Succeeds if an action field's choices include the four directions, and no other field is required.
std::optional<Directions> directionsOf(const Schema &action);

struct LegalMove
{
    QString caption;
    /// The members that the move sets in an action.
    Json fields;
    bool operator==(const LegalMove &) const = default;
};

/// Returns the first `most` moves from `legal_actions`, `legal_moves` or a similar field. Empty if it is
/// unclear which field of the action they are for.
std::vector<LegalMove> legalMovesOf(const Json &observation, const Schema &action, std::size_t most);

/// A board's cell, by the indices under which the environment knows it.
struct PickedCell
{
    int first = 0;
    int second = 0;
    /// The length of a row in the environment's order, for a flat index.
    int rowLength = 0;
    /// If false, x is the second index, as in rows of cells.
    bool xIsFirst = false;
};

/// Returns the action members that a click on the cell sets, or nullopt if no field clearly fits.
std::optional<Json> fieldsForCell(const Schema &action, const PickedCell &cell);

/// Like fieldsForCell(), for a chess move in UCI notation such as "e2e4".
std::optional<Json> fieldsForChessMove(const Schema &action, const QString &move);

} // namespace es
