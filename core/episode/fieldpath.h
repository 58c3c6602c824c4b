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

/// Formats a path for display, without the leading "observation": "board[2]" or "state.grid".
QString pathCaption(const FieldPath &path);

/// Returns null JSON if there is no value at `pointer`.
const Json &valueAt(const Json &root, std::string_view pointer);

} // namespace es
