#pragma once

#include <QWidget>

#include <functional>

namespace es::ui {

/// Calls `fit` now, and whenever the widget's font changes, as it does with the zoom.
void followZoom(QWidget *widget, std::function<void()> fit);

} // namespace es::ui
