#pragma once

#include "core/base/json.h"

namespace es {

/// Returns, in linear time, a JSON Patch that turns `before` into exactly `after`, including key order and
/// 1.0 versus 1. nlohmann's own diff is neither linear nor exact.
Json statePatch(const Json &before, const Json &after);

} // namespace es
