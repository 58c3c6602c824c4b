#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"
#include "widgets/theme/themeswitch.h"

namespace es {

/// The commands that are about the program itself: appearance, preferences, other windows and help.
/// `manualPage` gives the manual's link for what is on screen.
void addProgramCommands(QWidget *window, Commands &commands, Studio &studio, ThemeSwitch &themes,
                        std::function<QString()> manualPage);

} // namespace es
