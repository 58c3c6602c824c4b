#include "chessview.h"

#include "cellgeometry.h"

#include "widgets/theme/theme.h"

#include <QMouseEvent>
#include <QPainterPath>

namespace es {
namespace {

constexpr int chessSide = ChessPosition::side;

void paintPiece(QPainter &painter, const QRectF &square, char piece)
{
    const theme::Colors &colors = theme::colors();
    const QChar letter(piece);
    // The filled figures for both sides, since the white ones are only outlines.
    const QChar figure(0x265A + static_cast<int>(QString("kqrbnp").indexOf(letter.toLower())));
    QFont font = theme::font(theme::Font::Symbols);
    font.setPixelSize(std::max(1, static_cast<int>(square.height() * 0.85)));
    QPainterPath path;
    path.addText(0, 0, font, figure);
    path.translate(square.center() - path.boundingRect().center());
    painter.strokePath(path, QPen(colors.blackPiece, std::max(1.0, square.height() / 24)));
    painter.fillPath(path, letter.isUpper() ? colors.whitePiece : colors.blackPiece);
}

} // namespace

ChessView::ChessView(Timeline &timeline) : TurnView(timeline, tr("Chess board")) {}

void ChessView::display(const View &view)
{
    const ObservedField field = ObservedField::of(timeline.shown(), view.path);
    m_position = chessPositionOf(field.value);
    m_before = chessPositionOf(timeline.previous().field(view.path));
    m_isBlackBelow = timeline.preferences().boardStyle(view.path).countsUpward == true;
    m_from.reset();
    m_picked.clear();
    m_legalMoves = legalChessMoves(field);
    setAccessibleDescription(m_position ? textOf(field.value) : QString());
    update();
}

QRectF ChessView::squareRect(const QString &name) const
{
    const int place = turned((chessSide - name[1].digitValue()) * chessSide + name[0].unicode() - 'a');
    return CellGeometry(rect(), chessSide, chessSide).cell(place / chessSide, place % chessSide);
}

bool ChessView::isLegal(const QString &move) const
{
    return m_legalMoves.contains(move) || m_legalMoves.contains(move + 'q');
}

void ChessView::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_position)
        return paintAbsence(tr("There is no position in FEN at this step."));
    const theme::Colors &colors = theme::colors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme::font(theme::Font::Small));
    for (int square = 0; square < chessSide * chessSide; ++square) {
        const QString name = squareName(square);
        const QRectF bounds = squareRect(name);
        const char piece = m_position->pieces[square];
        const QColor plain = (square + square / chessSide) % 2 == 0 ? colors.lightSquare : colors.darkSquare;
        const bool hasChanged = m_before && m_before->pieces[square] != piece;
        painter.fillRect(bounds, square == m_from || m_picked.left(2) == name || m_picked.mid(2, 2) == name
                                     ? theme::blend(plain, colors.primary, 0.6)
                                 : hasChanged ? theme::blend(plain, colors.pickup, 0.5)
                                              : plain);
        painter.setPen(colors.blackPiece);
        if (turned(square) % chessSide == 0)
            painter.drawText(bounds.adjusted(2, 0, 0, 0), Qt::AlignLeft | Qt::AlignTop, name.right(1));
        if (turned(square) / chessSide == chessSide - 1)
            painter.drawText(bounds.adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignBottom, name.left(1));
        if (piece != ' ')
            paintPiece(painter, bounds, piece);
        if (m_from && isLegal(squareName(*m_from) + name)) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colors.primary);
            painter.drawEllipse(bounds.center(), bounds.width() / 8, bounds.width() / 8);
        }
    }
}

void ChessView::mousePressEvent(QMouseEvent *event)
{
    const std::optional<QPoint> at = CellGeometry(rect(), chessSide, chessSide).cellAt(event->position());
    if (!at || !m_position)
        return;
    const int square = turned(at->y() * chessSide + at->x());
    const bool isOwnPiece = m_position->hasPieceToMove(square);
    const std::optional<int> from =
        std::exchange(m_from, isOwnPiece && m_from != square ? std::optional(square) : std::nullopt);
    m_picked.clear();
    update();
    if (!from || isOwnPiece)
        return;
    m_picked = m_position->move(*from, square);
    emit chessMovePicked(m_picked);
}

} // namespace es
