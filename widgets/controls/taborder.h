#pragma once

#include <QWidget>

namespace es::ui {

/// What Tab stops at below `root`, in the order of the layouts.
QWidgetList tabStopsOf(QWidget *root);
/// Makes Tab follow the layouts below `root`. Left alone, it follows the order of construction.
void orderTabs(QWidget *root);

} // namespace es::ui
