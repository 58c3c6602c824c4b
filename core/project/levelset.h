#pragma once

#include "levelfile.h"

namespace es {

/// Whether the folder has a level file or a Sokoban file, in it or in a folder just below it.
bool holdsLevels(const QString &folder);

/// Reads a folder of levels, a Sokoban `.xsb` file, or a level file with `levels` or `mazes`, as
/// docs/levels.md describes them. It has no splits if `path` is a file with one map of its own.
Result<grid::LevelSet> readLevelSet(const QString &path);

/// The levels in a Sokoban file, played by `rules`. Each has its number as its id.
Result<std::vector<grid::LevelSet::Entry>> parseSokoban(const QString &text, const QString &path,
                                                        const WrittenLevel &rules);

} // namespace es
