#pragma once

#include "schema.h"

#include <envstudio/random.h>

namespace es {

/// A random value that fits `schema`; the same for the same generator state. Nothing if none was found,
/// as happens with a `pattern` that plain letters do not match.
std::optional<Json> sample(const Schema &schema, envstudio::Random &random);

} // namespace es
