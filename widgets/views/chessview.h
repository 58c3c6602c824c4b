#pragma once

#include "turnview.h"

#include "core/shapes/chess.h"

namespace es {

/// A position in FEN. Clicking a piece and then a square picks that move.
class ChessView : public TurnView
{
    Q_OBJECT

public:
    explicit ChessView(Timeline &timeline);

    void display(const View &view) override;
    /// `name` is a square such as "e2".
    QRectF squareRect(const QString &name) const;

protected:
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;

private:
    /// Converts a square to its place on screen, or back.
    int turned(int square) const { return m_isBlackBelow ? 63 - square : square; }
    bool isLegal(const QString &move) const;

    std::optional<ChessPosition> m_position;
    std::optional<ChessPosition> m_before;
    QStringList m_legalMoves;
    bool m_isBlackBelow = false;
    std::optional<int> m_from;
    /// The move that was picked, until it is played.
    QString m_picked;
};

} // namespace es
