#pragma once

#include <QWidget>

namespace es::ui {

/// The widgets below `root` that Tab stops at, in layout order.
QWidgetList tabStopsOf(QWidget *root);
/// Makes Tab follow the layouts below `root`. Left alone, it follows the order of construction.
void orderTabs(QWidget *root);

} // namespace es::ui
