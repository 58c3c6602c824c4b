#pragma once

#include "json.h"

namespace es {

/// The fast path of parseJson() for small messages, whose parsing would otherwise dominate a step. Returns
/// nullopt for large, invalid or unusual text, and otherwise the same value as the general parser.
std::optional<Json> parseSmallJson(std::string_view text, int deepest);

} // namespace es
