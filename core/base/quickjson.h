#pragma once

#include "json.h"

namespace es {

/// parseJson()'s way for a small message, which would otherwise be the largest cost of a step. It gives
/// nothing for text that is large, faulty or unusual, and the same value as the general parser for the rest.
std::optional<Json> parseSmallJson(std::string_view text, int deepest);

} // namespace es
