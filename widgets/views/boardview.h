#pragma once

#include "turnview.h"

#include "core/shapes/board.h"

namespace es {

/// The colour that a cell has unless the user sets one. It depends on the value alone, so it holds from step
/// to step.
QColor usualCellColor(const QString &value);

/// Cells with a colour and a symbol for each value, or shaded by size. Those that the last step changed are
/// outlined.
class BoardView : public TurnView
{
    Q_OBJECT

public:
    explicit BoardView(Timeline &timeline);

    void display(const View &view) override;
    QStringList cellValues() const override { return m_board.values; }

    QRectF cellRect(int row, int column) const;

protected:
    void paintEvent(QPaintEvent *event) override;
    bool event(QEvent *event) override;

private:
    struct Drawing
    {
        Board board;
        Board before;
    };

    QImage colorsOfCells() const;
    QString symbolOf(int row, int column) const;
    QString earlierText(int row, int column) const;

    Board m_board;
    /// The previous turn's board. Empty unless it has the same size as m_board.
    Board m_before;
    BoardStyle m_style;
    std::optional<QPoint> m_picked;
};

} // namespace es
