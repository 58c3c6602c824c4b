#pragma once

#include "core/base/result.h"
#include "envs/grid/level.h"

namespace es {

inline constexpr int levelFormatVersion = 1;

/// Reads the format that docs/levels.md describes. `path` is only for naming places in errors.
Result<grid::Level> parseLevel(const QString &text, const QString &path);
Result<grid::Level> readLevel(const QString &path);

} // namespace es
