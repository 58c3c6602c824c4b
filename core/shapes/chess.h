#pragma once

#include "field.h"

#include <array>

namespace es {

struct ChessPosition
{
    static constexpr int side = 8;

    /// One FEN letter per square, or a space if it is empty, from a8 to h1.
    std::array<char, 64> pieces = {};
    bool isWhiteToMove = true;

    bool hasPieceToMove(int square) const;
    /// Returns the move in UCI notation. A pawn that reaches the last rank becomes a queen.
    QString move(int from, int to) const;
};

bool looksLikeChess(const ObservedField &field);
std::optional<ChessPosition> chessPositionOf(const Json &fen);
/// Returns the legal moves that are listed beside the position, in UCI notation.
QStringList legalChessMoves(const ObservedField &position);

/// Returns a square's name. Square 0 is "a8".
QString squareName(int square);

} // namespace es
