#include "boardview.h"

#include "spokenrows.h"

#include "widgets/controls/controls.h"

#include <QHelpEvent>
#include <QToolTip>

namespace es {

BoardView::BoardView(Timeline &timeline) : TurnView(timeline, tr("Board"))
{
    setSpokenRows(this, [this] {
        return spokenCells(m_board.rows, m_board.columns, std::bind_front(&Board::text, &m_board));
    });
}

void BoardView::display(const View &view)
{
    m_style = timeline.preferences().boardStyle(view.path);
    conversion.run(
        isHeavy(timeline.shown().field(view.path)) || isHeavy(timeline.previous().field(view.path)),
        [turn = timeline.shown(), previous = timeline.previous(), path = view.path, style = m_style] {
            return Drawing{boardOf(ObservedField::of(turn, path), style),
                           boardOf(ObservedField::of(previous, path), style)};
        },
        [this](Drawing drawing) {
            m_board = std::move(drawing.board);
            m_before = drawing.before.rows == m_board.rows && drawing.before.columns == m_board.columns
                           ? std::move(drawing.before)
                           : Board();
            m_picked.reset();
            setAccessibleDescription(tr("%1 rows and %2 columns").arg(m_board.rows).arg(m_board.columns));
            update();
        });
}

QMap<QString, QColor> BoardView::usualColors() const
{
    QMap<QString, QColor> colors;
    for (const QString &value : m_board.values)
        colors[value] = usualCellColor(value);
    return colors;
}

Legend BoardView::legend() const
{
    Legend legend;
    legend.addCells(m_board, m_style);
    return legend;
}

CellGeometry BoardView::geometryOfCells() const
{
    return {rect().adjusted(0, 0, 0, -legend().heightFor(width()) - theme::unit), m_board.rows,
            m_board.columns};
}

QRectF BoardView::cellRect(int row, int column) const
{
    return geometryOfCells().cell(row, column);
}

QString BoardView::symbolOf(int row, int column) const
{
    const QString value = m_board.text(row, column);
    const auto look = m_style.looks.find(value);
    return look != m_style.looks.end() && !look->second.symbol.isEmpty() ? look->second.symbol
           : isBlankCell(value)                                          ? QString()
                                                                         : value;
}

QString BoardView::earlierText(int row, int column) const
{
    return (m_before.rows > 0 ? m_before : m_board).text(row, column);
}

void BoardView::paintEvent(QPaintEvent * /*event*/)
{
    if (m_board.rows == 0 || m_board.columns == 0)
        return paintAbsence(tr("There is no board at this step."));
    const theme::Colors &colors = theme::colors();
    const CellGeometry geometry = geometryOfCells();
    const QImage cellColors = colorsOfCells(m_board, m_style);
    QPainter painter(this);
    legend().paint(painter, QRect(0, qRound(geometry.whole().bottom()) + theme::unit, width(), height()));
    if (geometry.side() < CellGeometry::smallestDetailed)
        return painter.drawImage(geometry.whole(), cellColors);

    painter.setRenderHint(QPainter::Antialiasing);
    QFont font = theme::font(theme::Font::Code);
    for (int row = 0; row < m_board.rows; ++row) {
        for (int column = 0; column < m_board.columns; ++column) {
            const QColor color = cellColors.pixelColor(column, row);
            geometry.fillTile(painter, row, column, color);
            if (m_picked == QPoint(column, row))
                geometry.outlineTile(painter, row, column, QPen(colors.accent, 2, Qt::DashLine));
            else if (earlierText(row, column) != m_board.text(row, column))
                geometry.outlineTile(painter, row, column, QPen(colors.text, geometry.side() < 24 ? 1 : 2));

            const QString symbol =
                geometry.side() < CellGeometry::smallestLabelled ? QString() : symbolOf(row, column);
            const int pixels = static_cast<int>(
                geometry.side()
                * std::min(0.5, 1.4 / static_cast<double>(std::max<qsizetype>(symbol.size(), 1))));
            if (symbol.isEmpty() || pixels < 7)
                continue;
            font.setPixelSize(std::min(pixels, 28));
            painter.setFont(font);
            painter.setPen(theme::inkOn(color));
            painter.drawText(geometry.cell(row, column), Qt::AlignCenter, symbol);
        }
    }
}

bool BoardView::event(QEvent *event)
{
    const QEvent::Type type = event->type();
    const bool isClick = type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick;
    if ((!isClick && type != QEvent::ToolTip) || m_board.rows == 0 || m_board.columns == 0)
        return TurnView::event(event);
    const QPointF point =
        isClick ? static_cast<QMouseEvent *>(event)->position() : static_cast<QHelpEvent *>(event)->pos();
    const std::optional<QPoint> at = geometryOfCells().cellAt(point);
    if (!at)
        return TurnView::event(event);
    const auto [first, second] = m_board.indicesOf(at->y(), at->x());
    if (isClick) {
        m_picked = at;
        update();
        emit cellPicked(
            {first, second, m_board.isSwapped ? m_board.rows : m_board.columns, m_board.isSwapped},
            type == QEvent::MouseButtonDblClick);
        return true;
    }
    const QString now = m_board.text(at->y(), at->x());
    const QString before = earlierText(at->y(), at->x());
    QToolTip::showText(static_cast<QHelpEvent *>(event)->globalPos(),
                       ui::plainToolTip(compose("[%1][%2] = %3", first, second,
                                                now == before ? now : tr("%1, was %2").arg(now, before))),
                       this, cellRect(at->y(), at->x()).toAlignedRect());
    return true;
}

} // namespace es
