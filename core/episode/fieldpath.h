#pragma once

#include "core/base/json.h"

namespace es {

/// A JSON Pointer into a turn: into its state if it starts with /state, and otherwise into its result, as in
/// /observation/board.
using FieldPath = std::string;

FieldPath childPath(const FieldPath &parent, std::string_view name);
FieldPath parentPath(const FieldPath &path);
std::string leafName(const FieldPath &path);
bool isAtOrBelow(const FieldPath &path, const FieldPath &ancestor);

/// "board[2]" or "state.grid": as a person writes it, without the leading "observation".
QString pathCaption(const FieldPath &path);

/// Null JSON if there is nothing there.
const Json &valueAt(const Json &root, std::string_view pointer);

} // namespace es
