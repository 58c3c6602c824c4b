#pragma once

#include "field.h"

#include <map>

namespace es {

/// What the user has set for a board, a position or a flat image. Whatever is unset is worked out.
struct BoardStyle
{
    static constexpr int largestSide = 2048;

    struct Look
    {
        /// "#rrggbb"
        QString color = {};
        QString symbol = {};
        bool operator==(const Look &) const = default;
    };

    int rows = 0;
    int columns = 0;
    /// The first index, or coordinate, counts rows and not columns.
    std::optional<bool> firstIsRow = {};
    /// Row 0 is at the bottom.
    std::optional<bool> countsUpward = {};
    /// By a cell's value, as text.
    std::map<QString, Look> looks = {};

    bool operator==(const BoardStyle &) const = default;
};

/// Cells in the order in which they are drawn, row by row.
struct Board
{
    int rows = 0;
    int columns = 0;
    /// For a few kinds of cell: indices into `values`. Empty for a board of quantities.
    std::vector<int> cells = {};
    QStringList values = {};
    /// For a board of quantities.
    std::vector<double> numbers = {};
    bool isSwapped = false;
    bool isFlipped = false;

    QString text(int row, int column) const;
    /// The two indices under which the environment knows a drawn cell.
    std::pair<int, int> indicesOf(int row, int column) const;
};

/// Rows of scalars, a flat list with a size beside it, or rows of text.
bool looksLikeBoard(const ObservedField &field);

/// Makes the best of any list or text, and gives an empty board for anything else.
Board boardOf(const ObservedField &field, const BoardStyle &style);

} // namespace es
