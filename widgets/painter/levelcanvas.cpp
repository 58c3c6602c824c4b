#include "levelcanvas.h"

#include "core/shapes/captions.h"
#include "widgets/views/gridpainter.h"

#include <QKeyEvent>
#include <QScrollBar>

#include <cmath>

namespace es {

LevelCanvas::LevelCanvas()
{
    setAccessibleName(tr("Map"));
    setProperty("isMain", true);
    setFrameStyle(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    viewport()->setMouseTracking(true);
    viewport()->setCursor(Qt::CrossCursor);
}

void LevelCanvas::setLevel(grid::Level level)
{
    if (level.rows != m_level.rows || level.columns != m_level.columns)
        m_solution = {};
    m_level = std::move(level);
    fitScrollBars();
    moveCursor(m_cursor);
}

void LevelCanvas::setSolution(Solution solution)
{
    if (solution.values.size() == m_level.tiles.size())
        m_solution = std::move(solution);
    moveCursor(m_cursor);
}

void LevelCanvas::setShowsSolution(bool shows)
{
    m_showsSolution = shows;
    viewport()->update();
}

void LevelCanvas::setAgent(grid::Position agent)
{
    m_agent = agent;
    viewport()->update();
}

void LevelCanvas::zoomBy(double factor)
{
    constexpr double fewestCells = 6;
    m_zoom = std::clamp(m_zoom * factor, 1.0,
                        std::max(1.0, std::max(m_level.rows, m_level.columns) / fewestCells));
    fitScrollBars();
    horizontalScrollBar()->setValue(m_cursor.column - shownCells().width() / 2);
    verticalScrollBar()->setValue(m_cursor.row - shownCells().height() / 2);
    viewport()->update();
}

QRect LevelCanvas::shownCells() const
{
    const QSizeF room = viewport()->size().expandedTo({1, 1});
    const double side =
        m_zoom
        * std::min(room.width() / std::max(1, m_level.columns), room.height() / std::max(1, m_level.rows));
    const auto fitting = [side](double length, int count) {
        return std::clamp(qRound(length / side), std::min(1, count), count);
    };
    const int columns = fitting(room.width(), m_level.columns);
    const int rows = fitting(room.height(), m_level.rows);
    return {std::min(horizontalScrollBar()->value(), m_level.columns - columns),
            std::min(verticalScrollBar()->value(), m_level.rows - rows), columns, rows};
}

CellGeometry LevelCanvas::cellGeometry() const
{
    return {viewport()->rect(), shownCells().height(), shownCells().width()};
}

QRectF LevelCanvas::cellRect(grid::Position cell) const
{
    return cellGeometry().cell(cell.row - shownCells().top(), cell.column - shownCells().left());
}

grid::Position LevelCanvas::cellNear(const QPointF &point) const
{
    const QPointF offset = (point - cellGeometry().whole().topLeft()) / cellGeometry().side();
    return {shownCells().top() + static_cast<int>(std::floor(offset.y())),
            shownCells().left() + static_cast<int>(std::floor(offset.x()))};
}

void LevelCanvas::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme::colors().canvas);
    if (m_level.tiles.empty())
        return;
    painter.setOpacity(viewport()->isEnabled() ? 1 : 0.4);
    const QRect shown = shownCells();
    GridScene scene{shown.height(), shown.width(), {}, {}};
    for (int row = shown.top(); row <= shown.bottom(); ++row) {
        for (int column = shown.left(); column <= shown.right(); ++column)
            scene.cells.push_back(m_level.tile({row, column}).kind);
    }
    GridPainter(painter, viewport()->rect(), scene).paintCells();
    const CellGeometry cells = cellGeometry();
    paintStarts(painter, cells, shown);
    painter.setPen(theme::colors().text);
    for (std::size_t cell = 0; cell < scene.cells.size() && cells.side() >= CellGeometry::smallestLabelled;
         ++cell) {
        const grid::Position at{shown.top() + static_cast<int>(cell) / scene.columns,
                                shown.left() + static_cast<int>(cell) % scene.columns};
        if (scene.cells[cell] == grid::Kind::Portal)
            painter.drawText(cellRect(at), Qt::AlignCenter, QString::fromUcs4(&m_level.tile(at).sign, 1));
    }
    if (m_showsSolution && !m_solution.values.empty() && cells.side() >= CellGeometry::smallestDetailed)
        paintSolution(painter, cells, shown);
    if (shown.contains(m_agent.column, m_agent.row)) {
        const QRectF cell = cellRect(m_agent);
        const double size = std::max(cell.width() * 0.11, 3.0);
        painter.setPen(theme::colors().text);
        painter.setBrush(theme::colors().accent);
        painter.drawEllipse(cell.topRight() + QPointF(-1, 1) * cell.width() * 0.22, size, size);
    }
    if (hasFocus() || underMouse())
        cells.outlineTile(painter, m_cursor.row - shown.top(), m_cursor.column - shown.left(),
                          hasFocus() ? QPen(theme::colors().accent, 2)
                                     : QPen(theme::colors().quiet, 1, Qt::DashLine));
}

void LevelCanvas::paintStarts(QPainter &painter, const CellGeometry &cells, const QRect &shown) const
{
    const theme::Colors &colors = theme::colors();
    const bool isDetailed = cells.side() >= CellGeometry::smallestDetailed;
    for (const grid::Position start : m_level.starts) {
        if (!shown.contains(start.column, start.row))
            continue;
        const QRectF cell = cellRect(start);
        if (isDetailed)
            cells.fillTile(painter, start.row - shown.top(), start.column - shown.left(),
                           theme::blend(colors.floor, colors.accent, 0.35));
        else
            painter.fillRect(cell, colors.accent);
        painter.setPen(colors.text);
        if (cells.side() >= CellGeometry::smallestLabelled)
            painter.drawText(cell.adjusted(cell.width() * 0.12, cell.width() * 0.05, 0, 0),
                             Qt::AlignLeft | Qt::AlignTop, "S");
    }
}

void LevelCanvas::paintSolution(QPainter &painter, const CellGeometry &cells, const QRect &shown) const
{
    constexpr double smallestWithValue = 34;
    constexpr std::array<QPointF, 4> directions{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
    const theme::Colors &colors = theme::colors();
    const bool hasValues = cells.side() >= smallestWithValue;
    const double reach = std::clamp(cells.side() * 0.11, 2.0, 6.0);
    QFont font = theme::font(theme::Font::Code);
    font.setPixelSize(std::min(font.pixelSize(), static_cast<int>(cells.side() / 3.6)));
    painter.setFont(font);
    for (int row = shown.top(); row <= shown.bottom(); ++row) {
        for (int column = shown.left(); column <= shown.right(); ++column) {
            const std::size_t index = m_level.indexOf({row, column});
            const grid::Tile &tile = m_level.tiles[index];
            if (m_solution.moves[index] == Solution::Move::None || tile.kind == grid::Kind::Wall
                || tile.endsEpisode)
                continue;
            const QRectF cell = cells.cell(row - shown.top(), column - shown.left());
            const QPointF ahead = directions[static_cast<std::size_t>(m_solution.moves[index])] * reach;
            const QPointF aside(ahead.y(), ahead.x());
            // Beside the mark of a pick-up or hazard, which is in the middle.
            const QPointF centre = cell.center()
                                   - QPointF(tile.kind == grid::Kind::Floor ? 0 : cell.width() * 0.28,
                                             hasValues ? cell.height() * 0.18 : 0);
            painter.setPen(QPen(colors.quiet, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter.drawPolyline(
                QPolygonF({centre - ahead / 2 + aside, centre + ahead / 2, centre - ahead / 2 - aside}));
            painter.setPen(colors.text);
            if (const double value = m_solution.values[index]; hasValues) {
                painter.drawText(cell.adjusted(0, cell.height() * 0.58, 0, -2), Qt::AlignCenter,
                                 QString::number(std::round(value * 100) / 100 + 0.0, 'f',
                                                 std::abs(value) < 10    ? 2
                                                 : std::abs(value) < 100 ? 1
                                                                         : 0));
            }
        }
    }
}

void LevelCanvas::resizeEvent(QResizeEvent * /*event*/)
{
    fitScrollBars();
}

void LevelCanvas::mousePressEvent(QMouseEvent *event)
{
    if (!cellGeometry().cellAt(event->position()) || m_isInStroke || event->button() == Qt::MiddleButton)
        return;
    moveCursor(cellNear(event->position()));
    beginStroke(event->button() == Qt::RightButton, event->modifiers().testFlag(Qt::ShiftModifier));
}

void LevelCanvas::mouseMoveEvent(QMouseEvent *event)
{
    if ((m_isInStroke || cellGeometry().cellAt(event->position())) && cellNear(event->position()) != m_cursor)
        moveCursor(cellNear(event->position()));
}

void LevelCanvas::mouseReleaseEvent(QMouseEvent * /*event*/)
{
    endStroke();
}

void LevelCanvas::wheelEvent(QWheelEvent *event)
{
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoomBy(std::pow(1.25, event->angleDelta().y() / 120.0));
    else
        QAbstractScrollArea::wheelEvent(event);
}

void LevelCanvas::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    // There is no map if the text has been no level since it was opened.
    if (key >= Qt::Key_Left && key <= Qt::Key_Down && !m_level.tiles.empty()) {
        const auto way = [key](Qt::Key back, Qt::Key on) { return key == on ? 1 : key == back ? -1 : 0; };
        moveCursor({m_cursor.row + way(Qt::Key_Up, Qt::Key_Down),
                    m_cursor.column + way(Qt::Key_Left, Qt::Key_Right)});
        const QRect shown = shownCells();
        horizontalScrollBar()->setValue(
            std::clamp(shown.left(), m_cursor.column - shown.width() + 1, m_cursor.column));
        verticalScrollBar()->setValue(
            std::clamp(shown.top(), m_cursor.row - shown.height() + 1, m_cursor.row));
    } else if (key == Qt::Key_Space || key == Qt::Key_Delete) {
        if (!m_isInStroke)
            beginStroke(key == Qt::Key_Delete, event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (key == Qt::Key_Escape && std::exchange(m_isInStroke, false)) {
        emit strokeCancelled();
    } else {
        event->ignore();
    }
}

void LevelCanvas::keyReleaseEvent(QKeyEvent *event)
{
    if (!event->isAutoRepeat() && (event->key() == Qt::Key_Space || event->key() == Qt::Key_Delete))
        endStroke();
}

void LevelCanvas::focusInEvent(QFocusEvent *event)
{
    viewport()->update();
    QAbstractScrollArea::focusInEvent(event);
}

void LevelCanvas::focusOutEvent(QFocusEvent *event)
{
    endStroke();
    viewport()->update();
    QAbstractScrollArea::focusOutEvent(event);
}

void LevelCanvas::moveCursor(grid::Position cell)
{
    if (m_level.tiles.empty())
        return;
    const grid::Position inside{std::clamp(cell.row, 0, m_level.rows - 1),
                                std::clamp(cell.column, 0, m_level.columns - 1)};
    if (std::exchange(m_cursor, inside) != inside && m_isInStroke)
        emit strokeMoved(inside);
    const std::size_t index = m_level.indexOf(m_cursor);
    QString text = tr("Row %1, column %2: %3")
                       .arg(m_cursor.row)
                       .arg(m_cursor.column)
                       .arg(choices(grid::Kind())[static_cast<std::size_t>(m_level.tiles[index].kind)]);
    if (index < m_solution.moves.size() && m_solution.moves[index] != Solution::Move::None) {
        text +=
            tr(", value %1, best move %2")
                .arg(rewardCaption(std::round(m_solution.values[index] * 1e6) / 1e6),
                     QStringList{"UP", "DOWN", "LEFT", "RIGHT"}[static_cast<int>(m_solution.moves[index])]);
    }
    setAccessibleDescription(text);
    emit described(text);
    viewport()->update();
}

void LevelCanvas::beginStroke(bool erases, bool withShift)
{
    m_isInStroke = true;
    emit strokeBegan(m_cursor, erases, withShift);
}

void LevelCanvas::endStroke()
{
    if (std::exchange(m_isInStroke, false))
        emit strokeEnded();
}

void LevelCanvas::fitScrollBars()
{
    const QRect shown = shownCells();
    horizontalScrollBar()->setRange(0, m_level.columns - shown.width());
    horizontalScrollBar()->setPageStep(shown.width());
    verticalScrollBar()->setRange(0, m_level.rows - shown.height());
    verticalScrollBar()->setPageStep(shown.height());
}

} // namespace es
