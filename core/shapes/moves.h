#pragma once

#include "field.h"

#include <array>

/// What turns a key, a button or a click into an action.
namespace es {

struct Directions
{
    /// Whole actions, for up, down, left and right.
    std::array<Json, 4> actions;
    /// The action has no other choice and no other field.
    bool areAllActions = false;
};

/// For an action with a field whose choices include the four directions, and no other required field.
std::optional<Directions> directionsOf(const Schema &action);

struct LegalMove
{
    QString caption;
    /// The members that it sets in an action.
    Json fields;
    bool operator==(const LegalMove &) const = default;
};

/// The first `most` of `legal_actions`, `legal_moves` and their like. Empty if it is not plain which field of
/// the action they are for.
std::vector<LegalMove> legalMovesOf(const Json &observation, const Schema &action, std::size_t most);

/// A board's cell, by the indices under which the environment knows it.
struct PickedCell
{
    int first = 0;
    int second = 0;
    /// The length of a row in the environment's order, for a flat index.
    int rowLength = 0;
    /// Otherwise x is the second index, as in rows of cells.
    bool xIsFirst = false;
};

/// The members that a click on the cell sets; nothing if the action has no plain place for it.
std::optional<Json> fieldsForCell(const Schema &action, const PickedCell &cell);

/// The same for a move in UCI notation, such as "e2e4".
std::optional<Json> fieldsForChessMove(const Schema &action, const QString &move);

} // namespace es
