#include "chess.h"

#include <QRegularExpression>

namespace es {

bool ChessPosition::hasPieceToMove(int square) const
{
    return pieces[square] != ' ' && QChar(pieces[square]).isUpper() == isWhiteToMove;
}

QString ChessPosition::move(int from, int to) const
{
    const bool promotes = QChar(pieces[from]).toLower() == 'p' && (to < side || to >= side * (side - 1));
    return squareName(from) + squareName(to) + (promotes ? "q" : "");
}

bool looksLikeChess(const ObservedField &field)
{
    return chessPositionOf(field.value).has_value();
}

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

QStringList legalChessMoves(const ObservedField &position)
{
    constexpr qsizetype most = 256;
    constexpr qsizetype longest = 8;
    const Json &listed =
        member(position.parent, hasMember(position.parent, "legal_moves") ? "legal_moves" : "legal_actions");
    QStringList moves;
    for (auto move = listed.begin(); move != listed.end() && moves.size() < most; ++move)
        moves.append(excerpt(*move, longest));
    return moves;
}

QString squareName(int square)
{
    return QChar('a' + square % ChessPosition::side)
           + QString::number(ChessPosition::side - square / ChessPosition::side);
}

} // namespace es
