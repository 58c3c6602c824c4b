#pragma once

#include "core/base/result.h"

namespace es {

/// Unpacks a Python program from our resources into the cache if needed, and returns the folder to run.
Result<QString> unpackProgram(const QString &program);

} // namespace es
