#pragma once

#include "core/base/result.h"

namespace es {

/// Writes a Python program of our resources into the cache if it is not there, and gives the folder to run.
Result<QString> unpackProgram(const QString &program);

} // namespace es
