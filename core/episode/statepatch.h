#pragma once

#include "core/base/json.h"

namespace es {

/// A JSON Patch that turns `before` into exactly `after`, the order of keys and 1.0 against 1 included, in
/// linear time. nlohmann's own diff does neither.
Json statePatch(const Json &before, const Json &after);

} // namespace es
