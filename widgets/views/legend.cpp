#include "legend.h"

#include "cellcolors.h"

#include "widgets/theme/theme.h"

#include <numbers>

namespace es {
namespace {

constexpr int legendGlyphSide = 10;
constexpr qsizetype longestLegendText = 32;

QPolygonF regularPolygon(const QPointF &centre, double radius, int corners)
{
    QPolygonF polygon;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / corners;
        polygon << centre + QPointF(std::sin(angle), -std::cos(angle)) * radius;
    }
    return polygon;
}

int entryWidth(const Legend::Entry &entry)
{
    return legendGlyphSide + theme::gap + theme::margin
           + QFontMetrics(theme::font(theme::Font::Body))
                 .horizontalAdvance(shortened(entry.text, longestLegendText));
}

/// The widths and the numbers of entries of the rows. Entries past the third row are left out.
std::vector<std::pair<int, std::size_t>> legendRows(const std::vector<Legend::Entry> &entries, int width)
{
    constexpr std::size_t mostRows = 3;
    std::vector<std::pair<int, std::size_t>> rows;
    for (const Legend::Entry &entry : entries) {
        if (rows.empty() || rows.back().first + entryWidth(entry) > width)
            rows.emplace_back();
        rows.back().first += entryWidth(entry);
        ++rows.back().second;
    }
    rows.resize(std::min(rows.size(), mostRows));
    return rows;
}

} // namespace

void paintGlyph(QPainter &painter, Glyph glyph, const QPointF &centre, double side, const QColor &color)
{
    const QRectF box(centre - QPointF(side, side) / 2, QSizeF(side, side));
    const double line = std::max(1.5, side / 7);
    const bool isOpen = glyph == Glyph::Ring || glyph == Glyph::Outline || glyph == Glyph::Line;
    painter.setPen(isOpen ? QPen(color, line) : QPen(Qt::NoPen));
    painter.setBrush(isOpen ? QBrush() : QBrush(color));
    switch (glyph) {
    case Glyph::Disc:
        return painter.drawEllipse(box);
    case Glyph::Ring:
        return painter.drawEllipse(box.marginsRemoved(QMarginsF() + line / 2));
    case Glyph::Square:
        return painter.drawRoundedRect(box.marginsRemoved(QMarginsF() + side / 10), side / 8, side / 8);
    case Glyph::Tile:
    case Glyph::Outline:
        return painter.drawRoundedRect(box, std::min(4.0, side / 8), std::min(4.0, side / 8));
    case Glyph::Line:
        return painter.drawLine(QPointF(box.left(), centre.y()), QPointF(box.right(), centre.y()));
    case Glyph::Triangle:
        return painter.drawPolygon(regularPolygon(centre + QPointF(0, side / 8), side * 0.58, 3));
    case Glyph::Diamond:
    case Glyph::Hexagon:
        return painter.drawPolygon(regularPolygon(centre, side / 2, glyph == Glyph::Diamond ? 4 : 6));
    }
}

void Legend::addCells(const Board &board, const BoardStyle &style, const QString &prefix)
{
    constexpr qsizetype mostKinds = 16;
    if (!board.numbers.empty()) {
        const auto [least, most] = std::ranges::minmax(board.numbers);
        for (const double number : least == most ? QList{least} : QList{least, most})
            entries.push_back(
                {prefix + QString::number(number, 'g', 4), shadeOf(number, std::max(-least, most))});
    }
    QStringList values = board.values.size() > mostKinds ? QStringList() : board.values;
    std::ranges::sort(values, {}, [](const QString &value) { return std::pair(value.toDouble(), value); });
    for (const QString &value : std::as_const(values)) {
        const QString symbol = style.looks.contains(value) ? style.looks.at(value).symbol : QString();
        const QString text = value.isEmpty() ? QObject::tr("empty") : value;
        if (prefix.isEmpty() || !isBlankCell(value))
            entries.push_back({(isWallCell(value) ? QString() : prefix)
                                   + (symbol.isEmpty() ? text : compose("%1 (%2)", symbol, text)),
                               cellColor(value, style)});
    }
}

int Legend::heightFor(int width) const
{
    return static_cast<int>(legendRows(entries, width).size()) * theme::rowHeight;
}

void Legend::paint(QPainter &painter, const QRect &bounds) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme::font(theme::Font::Body));
    auto entry = entries.begin();
    QRect place(bounds.topLeft(), QSize(0, theme::rowHeight));
    for (const auto &[width, count] : legendRows(entries, bounds.width())) {
        place.moveLeft(bounds.center().x() - (width - theme::margin) / 2);
        for (std::size_t index = 0; index < count; ++index, ++entry) {
            place.setWidth(entryWidth(*entry));
            paintGlyph(painter, entry->glyph,
                       QPointF(place.left() + legendGlyphSide / 2.0, place.center().y() + 1), legendGlyphSide,
                       entry->color);
            painter.setPen(theme::colors().quiet);
            painter.drawText(place.adjusted(legendGlyphSide + theme::gap, 0, 0, 0), Qt::AlignVCenter,
                             shortened(entry->text, longestLegendText));
            place.translate(place.width(), 0);
        }
        place.translate(0, theme::rowHeight);
    }
}

QString Legend::text() const
{
    return mapped(entries, &Entry::text).join(", ");
}

} // namespace es
