#pragma once

#include "json.h"

namespace es {

/// The fast path of parseJson() for small messages, whose parsing would otherwise dominate a step. Returns
/// nullopt for large, invalid or unusual text, and otherwise the same value as the general parser.
std::optional<Json> parseSmallJson(std::string_view text, int deepest);

/// The members of the object at the JSON `pointer` that are neither lists nor objects, without building the
/// rest. Null if `text` is not JSON or has no object there.
Json scalarsAt(std::string_view text, const std::string &pointer = {});

} // namespace es
