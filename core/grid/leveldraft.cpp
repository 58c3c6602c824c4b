#include "leveldraft.h"

#include <algorithm>

namespace es {

LevelDraft::LevelDraft(std::vector<std::u32string> rows) : m_rows(std::move(rows))
{
    countStarts();
}

void LevelDraft::paintLine(grid::Position from, grid::Position to, char32_t symbol)
{
    // One axis at a time, since neither the agent nor a wall's shelter goes through corners.
    const int rowSteps = std::abs(to.row - from.row);
    const int columnSteps = std::abs(to.column - from.column);
    put(from, symbol);
    for (int down = 0, across = 0; down < rowSteps || across < columnSteps;) {
        if ((2 * down + 1) * columnSteps < (2 * across + 1) * rowSteps) {
            from.row += to.row > from.row ? 1 : -1;
            ++down;
        } else {
            from.column += to.column > from.column ? 1 : -1;
            ++across;
        }
        put(from, symbol);
    }
}

void LevelDraft::paintRectangle(grid::Position corner, grid::Position opposite, char32_t symbol)
{
    for (int row = std::min(corner.row, opposite.row); row <= std::max(corner.row, opposite.row); ++row)
        paintLine({row, corner.column}, {row, opposite.column}, symbol);
}

void LevelDraft::fill(grid::Position cell, char32_t symbol)
{
    if (!contains(cell) || at(cell) == symbol || at(cell) == startSymbol)
        return put(cell, symbol);
    const char32_t replaced = at(cell);
    std::vector<grid::Position> open{cell};
    while (!open.empty()) {
        const auto [row, column] = open.back();
        open.pop_back();
        if (!contains({row, column}) || at({row, column}) != replaced)
            continue;
        put({row, column}, symbol);
        open.insert(open.end(), {{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}});
    }
}

void LevelDraft::moveStart(grid::Position cell)
{
    if (!contains(cell))
        return;
    for (std::u32string &row : m_rows)
        std::ranges::replace(row, startSymbol, floorSymbol);
    m_starts = 0;
    put(cell, startSymbol);
}

void LevelDraft::resize(int rows, int columns)
{
    m_rows.resize(std::clamp(rows, 1, grid::Level::maxSide));
    for (std::u32string &row : m_rows)
        row.resize(std::clamp(columns, 1, grid::Level::maxSide), floorSymbol);
    countStarts();
    if (m_starts == 0)
        put({0, 0}, startSymbol);
}

QString LevelDraft::mapText() const
{
    QString text;
    for (const std::u32string &row : m_rows)
        text += QString::fromStdU32String(row) + '\n';
    return text;
}

bool LevelDraft::contains(grid::Position cell) const
{
    return cell.row >= 0 && cell.row < rows() && cell.column >= 0 && cell.column < columns();
}

void LevelDraft::put(grid::Position cell, char32_t symbol)
{
    if (!contains(cell) || (at(cell) == startSymbol && m_starts == 1))
        return;
    m_starts += static_cast<int>(symbol == startSymbol) - static_cast<int>(at(cell) == startSymbol);
    m_rows[cell.row][cell.column] = symbol;
}

void LevelDraft::countStarts()
{
    m_starts = 0;
    for (const std::u32string &row : m_rows)
        m_starts += static_cast<int>(std::ranges::count(row, startSymbol));
}

} // namespace es
