#pragma once

#include "core/base/json.h"

#include <array>

namespace es {

struct ChessPosition
{
    static constexpr int side = 8;

    /// FEN's letters, or a space, from a8 to h1.
    std::array<char, 64> pieces = {};
    bool isWhiteToMove = true;
};

std::optional<ChessPosition> chessPositionOf(const Json &fen);

/// "a8" for 0.
QString squareName(int square);

} // namespace es
