#pragma once

#include "schema.h"

#include <envstudio/random.h>

namespace es {

/// May give the value for a part of a sample. `field` is the name of the nearest member that holds it.
using Suggest = std::function<std::optional<Json>(const std::string &field, const Schema &node)>;

/// Returns a random value that fits `schema`, or nullopt if none was found. Deterministic given `random`.
std::optional<Json> sample(const Schema &schema, envstudio::Random &random, const Suggest &suggest = {});

} // namespace es
