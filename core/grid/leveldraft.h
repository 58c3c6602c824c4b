#pragma once

#include "core/project/levelfile.h"

namespace es {

/// A map while it is painted. It always has a start.
class LevelDraft
{
public:
    static constexpr char32_t floorSymbol = U'.';

    explicit LevelDraft(std::vector<std::u32string> rows);

    int rows() const { return static_cast<int>(m_rows.size()); }
    int columns() const { return static_cast<int>(m_rows.front().size()); }
    char32_t at(grid::Position cell) const { return m_rows[cell.row][cell.column]; }

    /// These leave out whatever is outside the map, and the last start.
    void paintLine(grid::Position from, grid::Position to, char32_t symbol);
    void paintRectangle(grid::Position corner, grid::Position opposite, char32_t symbol);
    /// The cells that are like this one and joined to it.
    void fill(grid::Position cell, char32_t symbol);
    /// Makes it the only one.
    void moveStart(grid::Position cell);
    /// At the bottom and on the right.
    void resize(int rows, int columns);

    /// The value of `map`.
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

/// What the engine would play, without parsing the text again.
grid::Level levelOf(const LevelDraft &draft, const WrittenLevel &written);

} // namespace es
