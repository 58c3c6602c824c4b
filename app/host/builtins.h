#pragma once

#include "core/project/nativeloader.h"

namespace es {

/// The environments that every program knows by name.
BuiltIns builtIns();

} // namespace es
