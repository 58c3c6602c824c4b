#pragma once

#include "core/project/levelfile.h"
#include "envs/grid/maze.h"

namespace es {

/// A level's map while it is being painted. It always has a start cell.
class LevelDraft
{
public:
    static constexpr char32_t floorSymbol = U'.';

    explicit LevelDraft(std::vector<std::u32string> rows);

    int rows() const { return static_cast<int>(m_rows.size()); }
    int columns() const { return static_cast<int>(m_rows.front().size()); }
    char32_t at(grid::Position cell) const { return m_rows[cell.row][cell.column]; }

    /// These skip cells outside the map, and never paint over the only remaining start.
    void paintLine(grid::Position from, grid::Position to, char32_t symbol);
    void paintRectangle(grid::Position corner, grid::Position opposite, char32_t symbol);
    /// Flood-fills the connected cells that have the same symbol as `cell`.
    void fill(grid::Position cell, char32_t symbol);
    /// Makes `cell` the only start.
    void moveStart(grid::Position cell);
    /// Adds or removes rows at the bottom and columns on the right.
    void resize(int rows, int columns);

    /// Returns the text for the level file's `map` key.
    QString mapText() const;
    const std::vector<std::u32string> &symbols() const { return m_rows; }
    bool operator==(const LevelDraft &) const = default;

private:
    bool contains(grid::Position cell) const;
    void put(grid::Position cell, char32_t symbol);
    void countStarts();

    std::vector<std::u32string> m_rows;
    int m_starts = 0;
};

inline LevelDraft generateMaze(int rows, int columns, std::uint64_t seed)
{
    return LevelDraft(grid::mazeRows(rows, columns, seed));
}

} // namespace es
