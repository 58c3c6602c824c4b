#include "builtincard.h"

#include "core/scaffold/names.h"
#include "widgets/controls/controls.h"
#include "widgets/views/gridpainter.h"

#include <QKeyEvent>

namespace es {
namespace {

void paintGridWorld(QPainter &painter, const QRect &bounds)
{
    constexpr int side = 5;
    constexpr std::array<grid::Position, 6> path{{{0, 0}, {0, 1}, {1, 1}, {2, 1}, {2, 2}, {2, 3}}};
    GridScene scene{side, side, std::vector(std::size_t{side} * side, grid::Kind::Floor), path.back()};
    scene.cells.back() = grid::Kind::Goal;
    Trail trail;
    for (const grid::Position cell : path)
        trail.add(cell.row, cell.column);
    painter.save();
    GridPainter grid(painter, bounds, scene);
    grid.paintCells();
    grid.paintTrail(trail.edgesUntil(trail.turnCount()));
    grid.paintAgent();
    painter.restore();
}

struct Line
{
    QString text;
    Qt::AlignmentFlag side;
    QColor fill;
};

void paintExchange(QPainter &painter, const QRect &bounds, const std::vector<Line> &lines)
{
    constexpr int pitch = theme::rowHeight + theme::gap;
    painter.setFont(theme::font(theme::Font::Code));
    const int width = std::min(bounds.width(), theme::zoomed(theme::cardPictureWidth));
    QRect row(bounds.center().x() - width / 2,
              bounds.center().y() - static_cast<int>(lines.size()) * pitch / 2 + theme::unit, width,
              theme::rowHeight);
    for (const Line &line : lines) {
        const QSize size(painter.fontMetrics().horizontalAdvance(line.text) + theme::margin, row.height());
        const QRect bubble = QStyle::alignedRect(Qt::LeftToRight, line.side, size, row);
        painter.setPen(Qt::NoPen);
        painter.setBrush(line.fill);
        painter.drawRoundedRect(bubble, theme::radius, theme::radius);
        painter.setPen(theme::colors().text);
        painter.drawText(bubble, Qt::AlignCenter, line.text);
        row.translate(0, pitch);
    }
}

/// A browser with a to-do list, whose elements are marked as in Play.
void paintBrowser(QPainter &painter, const QRect &bounds)
{
    const theme::Colors &colors = theme::colors();
    const QSize size = bounds.size().boundedTo({theme::cardPictureWidth, theme::cardPictureHeight});
    const QRect window = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, size, bounds);
    const auto paintBox = [&](const QRect &box, const QColor &fill, const QColor &edge,
                              const QString &text = {}) {
        painter.setPen(edge);
        painter.setBrush(fill);
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), theme::unit, theme::unit);
        painter.setPen(colors.text);
        painter.drawText(box.adjusted(theme::gap, 0, 0, 0), Qt::AlignVCenter, text);
    };
    painter.setFont(theme::font(theme::Font::Small));
    paintBox(window, colors.floor, colors.floor);
    QRect row(window.topLeft() + QPoint(theme::gap, theme::gap),
              QSize(window.width() - theme::margin, 5 * theme::unit));
    paintBox(row, colors.panel, colors.panel, "/todo");
    row.translate(0, theme::rowHeight + theme::gap);
    const int buttonWidth = painter.fontMetrics().horizontalAdvance("Add") + theme::margin;
    paintBox(row.adjusted(0, 0, -buttonWidth - theme::unit, 0), colors.panel, colors.accent, "Buy stamps");
    paintBox(row.adjusted(row.width() - buttonWidth, 0, 0, 0), colors.selection, colors.accent, "Add");
    row.translate(0, theme::unit);
    for (const auto &[title, isDone] :
         {std::pair("Water the plants", true), {"Call the bank", false}, {"Book a table", false}}) {
        row.translate(0, theme::rowHeight);
        const QRect tick(row.left(), row.top() + theme::unit, 3 * theme::unit, 3 * theme::unit);
        paintBox(tick, isDone ? colors.goalMark : colors.panel, isDone ? colors.goalMark : colors.accent);
        painter.setPen(isDone ? colors.quiet : colors.text);
        painter.drawText(row.adjusted(5 * theme::unit, 0, 0, 0), Qt::AlignVCenter, title);
    }
}

void paintPicture(QPainter &painter, const QRect &bounds, const QString &name)
{
    const theme::Colors &colors = theme::colors();
    const auto sent = [&](const QString &text) { return Line{text, Qt::AlignLeft, colors.selection}; };
    const auto got = [](const QString &text, const QColor &fill) { return Line{text, Qt::AlignRight, fill}; };
    if (name == "grid_world")
        paintGridWorld(painter, bounds);
    else if (name == "number_guessing")
        paintExchange(
            painter, bounds,
            {sent("guess 50"), got("too_low", colors.floor), sent("guess 75"), got("correct", colors.goal)});
    else if (name == "openapp")
        paintBrowser(painter, bounds);
    else if (name == "echo")
        paintExchange(painter, bounds,
                      {sent("echo_message(\"hi\")"), got("\"hi\"", colors.floor),
                       sent("echo_with_length(\"hi\")"), got("length 2", colors.floor)});
}

/// Shrinks the picture if its lines of text would not fit.
void paintFittedPicture(QPainter &painter, const QRect &bounds, const QString &name)
{
    const double scale =
        std::min(1.0, static_cast<double>(bounds.width()) / theme::zoomed(theme::narrowestCardPicture));
    painter.save();
    painter.translate(bounds.topLeft());
    painter.scale(scale, scale);
    paintPicture(painter, QRect(QPoint(), bounds.size() / scale), name);
    painter.restore();
}

} // namespace

BuiltInCard::BuiltInCard(const BuiltIn &builtIn) : m_name(builtIn.name)
{
    if (const Result<SharedEnvironment> environment = builtIn.load())
        m_description = textOf(member((*environment)->metadata, "description"));
    setText(m_name == "openapp" ? "OpenApp" : displayTitle(m_name));
    ui::describe(this, text(), tr("Play %1").arg(m_name));
    setAccessibleDescription(m_description);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setMinimumWidth(theme::widestCard / 3);
    setMaximumWidth(theme::widestCard);
}

QSize BuiltInCard::sizeHint() const
{
    return {theme::widestCard,
            theme::cardHeight - theme::cardTextHeight + theme::zoomed(theme::cardTextHeight)};
}

void BuiltInCard::paintEvent(QPaintEvent * /*event*/)
{
    const bool isNarrow = width() < theme::zoomed(theme::widestCard) / 2;
    const int textHeight = theme::zoomed(theme::cardTextHeight + (isNarrow ? theme::margin : 0));
    const theme::Colors &colors = theme::colors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? colors.accent : underMouse() ? colors.quiet : colors.divider);
    painter.setBrush(colors.panel);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), theme::gap, theme::gap);

    const QRect inside = rect().marginsRemoved(QMargins() + (isNarrow ? theme::gap : theme::margin));
    paintFittedPicture(painter, inside.adjusted(0, 0, 0, -textHeight - theme::margin), m_name);

    const QRect words = inside.adjusted(0, inside.height() - textHeight, 0, 0);
    painter.setPen(colors.text);
    painter.setFont(theme::font(theme::Font::Title));
    painter.drawText(words, painter.fontMetrics().elidedText(text(), Qt::ElideRight, words.width()));
    painter.setPen(colors.quiet);
    painter.setFont(theme::font(theme::Font::Body));
    painter.drawText(words.adjusted(0, theme::zoomed(theme::rowHeight), 0, 0), Qt::TextWordWrap,
                     m_description);
}

void BuiltInCard::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        click();
    else
        QAbstractButton::keyPressEvent(event);
}

} // namespace es
