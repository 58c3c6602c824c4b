#pragma once

#include "cellcolors.h"
#include "cellgeometry.h"
#include "legend.h"
#include "turnview.h"

#include "core/shapes/board.h"

namespace es {

/// Cells with a colour and a symbol for each value, or shaded by size. Those that the last step changed are
/// outlined.
class BoardView : public TurnView
{
    Q_OBJECT

public:
    explicit BoardView(Timeline &timeline);

    void display(const View &view) override;
    QMap<QString, QColor> usualColors() const override;

    QRectF cellRect(int row, int column) const;
    Legend legend() const;

protected:
    void paintEvent(QPaintEvent *event) override;
    bool event(QEvent *event) override;

private:
    struct Drawing
    {
        Board board;
        Board before;
    };

    CellGeometry geometryOfCells() const;
    QString symbolOf(int row, int column) const;
    QString earlierText(int row, int column) const;

    Board m_board;
    /// The previous turn's board. Empty unless it has the same size as m_board.
    Board m_before;
    BoardStyle m_style;
    std::optional<QPoint> m_picked;
};

} // namespace es
