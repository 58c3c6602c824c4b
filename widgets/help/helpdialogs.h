#pragma once

#include "widgets/controls/commands.h"

namespace es {

/// Lists every command that has keys.
void showShortcuts(QWidget *window, const Commands &commands);
void showAbout(QWidget *window);

} // namespace es
