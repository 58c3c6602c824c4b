#pragma once

#include "core/base/result.h"
#include "envs/grid/level.h"

#include <map>

namespace es {

inline constexpr int levelFormatVersion = 1;

inline constexpr char32_t startSymbol = U'S';

struct WrittenLevel
{
    grid::Level level;
    std::vector<std::u32string> rows;
    /// The tile for every symbol except startSymbol.
    std::map<char32_t, grid::Tile> legend;
};

/// Reads the format that docs/levels.md describes. `path` is only for naming places in errors.
Result<grid::Level> parseLevel(const QString &text, const QString &path);
/// Like parseLevel(), but also returns the rows and the legend as written.
Result<WrittenLevel> parseWrittenLevel(const QString &text, const QString &path);
Result<grid::Level> readLevel(const QString &path);

class YamlValue;
/// Reads all of a level file but its map.
Result<WrittenLevel> readLevelRules(const YamlValue &root);
/// The level that `written` would be with these rows, in which any symbol outside its legend is a start.
grid::Level levelWithMap(const std::vector<std::u32string> &rows, const WrittenLevel &written);

} // namespace es
