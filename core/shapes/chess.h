#pragma once

#include "field.h"

#include <array>

namespace es {

struct ChessPosition
{
    static constexpr int side = 8;

    /// FEN's letters, or a space, from a8 to h1.
    std::array<char, 64> pieces = {};
    bool isWhiteToMove = true;

    bool hasPieceToMove(int square) const;
    /// In UCI notation. A pawn that gets to the last rank becomes a queen.
    QString move(int from, int to) const;
};

bool looksLikeChess(const ObservedField &field);
std::optional<ChessPosition> chessPositionOf(const Json &fen);
/// Those that are listed beside the position, in UCI notation.
QStringList legalChessMoves(const ObservedField &position);

/// "a8" for 0.
QString squareName(int square);

} // namespace es
