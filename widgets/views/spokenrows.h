#pragma once

#include <QWidget>

#include <functional>

namespace es {

/// Gives a painted widget one child a row for screen readers. `rows` is called only when one of them asks.
void setSpokenRows(QWidget *widget, std::function<QStringList()> rows);

/// One sentence a row, in which equal neighbours are counted: "Row 0: wall × 3, floor". Only the first 200
/// rows and columns are read.
QStringList spokenCells(int rows, int columns, const std::function<QString(int row, int column)> &textAt);

} // namespace es
