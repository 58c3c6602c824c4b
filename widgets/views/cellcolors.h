#pragma once

#include "core/shapes/board.h"

#include <QImage>

namespace es {

/// The colour that a cell has unless the user sets one. It depends on the value alone, so it holds from step
/// to step.
QColor usualCellColor(const QString &value);
QColor cellColor(const QString &value, const BoardStyle &style);
/// For a board of quantities, whose size is at most `largest`.
QColor shadeOf(double number, double largest);
/// One pixel for each cell.
QImage colorsOfCells(const Board &board, const BoardStyle &style);

} // namespace es
