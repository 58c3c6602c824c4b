#include "chess.h"

#include <QRegularExpression>

namespace es {

std::optional<ChessPosition> chessPositionOf(const Json &fen)
{
    constexpr std::size_t longest = 120;
    static const QRegularExpression form(
        R"(\A\s*((?:[1-8pnbrqkPNBRQK]+/){7}[1-8pnbrqkPNBRQK]+)(?:\s+([wb])\b.*)?\s*\z)");
    const auto *text = fen.get_ptr<const std::string *>();
    const QRegularExpressionMatch match =
        form.match(text && text->size() <= longest ? textOf(fen) : QString());
    std::string squares;
    for (const QString &rank : match.captured(1).split('/')) {
        const std::size_t start = squares.size();
        for (const QChar letter : rank)
            squares.append(letter.isDigit() ? letter.digitValue() : 1,
                           letter.isDigit() ? ' ' : letter.toLatin1());
        if (squares.size() != start + ChessPosition::side)
            return std::nullopt;
    }
    ChessPosition position{.isWhiteToMove = match.captured(2) != "b"};
    std::ranges::copy(squares, position.pieces.begin());
    return position;
}

QString squareName(int square)
{
    return QChar('a' + square % ChessPosition::side)
           + QString::number(ChessPosition::side - square / ChessPosition::side);
}

} // namespace es
