#include "cellcolors.h"

#include "widgets/theme/theme.h"

namespace es {

QColor usualCellColor(const QString &value)
{
    const theme::Colors &colors = theme::colors();
    if (isBlankCell(value))
        return colors.floor;
    if (isWallCell(value))
        return colors.wall;
    const int count = static_cast<int>(colors.series.size());
    bool isNumber = false;
    int number = value.toInt(&isNumber) - 1;
    if (!isNumber)
        number = std::accumulate(value.begin(), value.end(), 0,
                                 [](int sum, QChar letter) { return sum + letter.unicode(); });
    // Numbers beyond the palette get stronger shades of it, so that 2 and 10 differ.
    const bool isBeyond = isNumber && (number < 0 || number >= count);
    return theme::blend(colors.floor, colors.series[(number % count + count) % count], isBeyond ? 1 : 0.55);
}

QColor cellColor(const QString &value, const BoardStyle &style)
{
    const QColor set(style.looks.contains(value) ? style.looks.at(value).color : QString());
    return set.isValid() ? set : usualCellColor(value);
}

QColor shadeOf(double number, double largest)
{
    const theme::Colors &colors = theme::colors();
    return theme::blend(colors.floor, number < 0 ? colors.hazardMark : colors.primary,
                        largest > 0 ? std::abs(number) / largest : 0);
}

QImage colorsOfCells(const Board &board, const BoardStyle &style)
{
    constexpr int shades = 64;
    QList<QRgb> byValue;
    for (const QString &value : board.values)
        byValue.append(cellColor(value, style).rgb());
    double largest = std::numeric_limits<double>::min();
    for (const double number : board.numbers)
        largest = std::max(largest, std::abs(number));
    for (int shade = -shades; !board.numbers.empty() && shade <= shades; ++shade)
        byValue.append(shadeOf(shade, shades).rgb());

    QImage image(board.columns, board.rows, QImage::Format_RGB32);
    auto *pixel = reinterpret_cast<QRgb *>(image.bits());
    for (const int value : board.cells)
        *pixel++ = byValue[value];
    for (const double number : board.numbers)
        *pixel++ = byValue[shades + qRound(shades * (number / largest))];
    return image;
}

} // namespace es
