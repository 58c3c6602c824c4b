#pragma once

#include "field.h"

#include <map>

namespace es {

/// The user's settings for a board, a map or a flat image. Whatever is unset is inferred.
struct BoardStyle
{
    static constexpr int largestSide = 2048;

    struct Look
    {
        /// The colour as "#rrggbb".
        QString color = {};
        QString symbol = {};
        bool operator==(const Look &) const = default;
    };

    /// As settings and manifests hold it. Whatever has the wrong type is unset.
    static BoardStyle fromJson(const Json &stored);
    /// Null if nothing is set.
    Json toJson() const;

    int rows = 0;
    int columns = 0;
    /// The first index, or coordinate, counts rows and not columns.
    std::optional<bool> firstIsRow = {};
    /// Row 0 is at the bottom.
    std::optional<bool> countsUpward = {};
    /// Keyed by a cell's value as text, or by the name of a map's layer.
    std::map<QString, Look> looks = {};

    bool operator==(const BoardStyle &) const = default;
};

/// Cells in the order in which they are drawn, row by row.
struct Board
{
    int rows = 0;
    int columns = 0;
    /// Indices into `values`, for a board with a few kinds of cell. Empty for a board of quantities.
    std::vector<int> cells = {};
    QStringList values = {};
    /// The cells' values, for a board of quantities.
    std::vector<double> numbers = {};
    bool isSwapped = false;
    bool isFlipped = false;

    QString text(int row, int column) const;
    /// Converts a drawn cell to the two indices that the environment uses for it.
    std::pair<int, int> indicesOf(int row, int column) const;
    Board transposed() const;
};

/// Whether a cell's value is one of the usual ones for an empty cell, or for a wall.
bool isBlankCell(const QString &value);
bool isWallCell(const QString &value);

/// Recognises rows of scalars, a flat list with a size beside it, or rows of text.
bool looksLikeBoard(const ObservedField &field);

/// Converts any list or text as well as it can. Returns an empty board for anything else.
Board boardOf(const ObservedField &field, const BoardStyle &style);

} // namespace es
