#pragma once

#include "suggestions.h"

#include <array>

/// What turns a key, a button or a click into an action.
namespace es {

struct LegalMove
{
    QString caption;
    /// The members that the move sets in an action.
    Json fields;
    bool operator==(const LegalMove &) const = default;
};

enum class Direction { Up, Down, Left, Right };

/// The direction that one of the action's texts names, in words such as "down", "move_north" or "W".
std::optional<Direction> directionIn(const Json &action);

/// The choices of the field that says where to go.
struct Directions
{
    std::string field;
    /// By Direction. A game may have only left and right, and perhaps forward as up.
    std::array<std::optional<LegalMove>, 4> moves = {};
    /// The field's other choices, such as "pick_up".
    std::vector<LegalMove> others = {};
    /// The action has no other field.
    bool isWholeAction = false;
};

/// `action` may also be the arguments of a tool.
std::optional<Directions> directionsOf(const Schema &action);

/// A move in few words, such as "d0 east", or "left" for the number of that name. Empty if it is no move.
QString moveCaption(const Json &action, const Directions &directions);

/// The first field of the action that may hold this id of the observation, set to it.
std::optional<Json> fieldsForId(const Schema &action, const Json &id, const Json &observation);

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
    /// If true, the row is the second index, as in x and y.
    bool rowIsSecond = false;
    /// The id of the thing that was clicked there, or null.
    Json thing = {};
};

/// Returns the action members that a click on the cell sets, or nullopt if no field clearly fits.
std::optional<Json> fieldsForCell(const Schema &action, const PickedCell &cell);

/// Like fieldsForCell(), for a chess move in UCI notation such as "e2e4".
std::optional<Json> fieldsForChessMove(const Schema &action, const QString &move);

} // namespace es
