#pragma once

#include "core/studio/settings.h"

/// The program that browser environments start within the studio.
namespace es {

/// Empty if it is searched for.
QString chosenBrowser(const Settings &settings);
/// Makes the kept choice count in this process.
void applyChosenBrowser(const Settings &settings);
/// Keeps and applies a path, a name on PATH, or nothing.
Result<> setChosenBrowser(Settings &settings, const QString &program);

bool isMissingBrowser(const std::optional<Error> &error);

} // namespace es
