#pragma once

#include "levelfile.h"

#include <variant>

namespace es {

/// Whether the folder has a level file or a Sokoban file, in it or in a folder just below it.
bool holdsLevels(const QString &folder);

using Levels = std::variant<grid::Level, grid::LevelSet>;

/// A file with a map of its own gives one level. A folder of levels, a Sokoban `.xsb` file, and a file with
/// `levels` or `mazes` each give a set, as docs/levels.md describes.
Result<Levels> readLevels(const QString &path);

/// The levels in a Sokoban file, played by `rules`. Each has its number as its id.
Result<std::vector<grid::LevelSet::Entry>> parseSokoban(const QString &text, const QString &path,
                                                        const WrittenLevel &rules);

} // namespace es
