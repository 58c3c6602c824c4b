#pragma once

class QAbstractItemView;

namespace es::ui {

/// Makes the first column of `view` show the text of `titleColumn`, and below it that of `detailColumn`.
/// Those two may be hidden.
void showTwoLines(QAbstractItemView *view, int titleColumn, int detailColumn);

} // namespace es::ui
