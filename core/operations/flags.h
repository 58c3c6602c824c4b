#pragma once

#include "field.h"

namespace CLI {
class App;
}

namespace es {

/// Declares the fields as flags of `command`. Parsing then fills `given`, for readFields().
void declareFlags(CLI::App &command, const Fields &fields, const std::shared_ptr<FieldValues> &given);

} // namespace es
