#pragma once

#include "core/studio/settings.h"

/// The program that browser environments start within the studio.
namespace es {

/// Empty if the browser is found automatically.
QString chosenBrowser(const Settings &settings);
/// Applies the stored choice to this process.
void applyChosenBrowser(const Settings &settings);
/// Stores and applies the choice. `program` is a path, a name on PATH, or empty.
Result<> setChosenBrowser(Settings &settings, const QString &program);

bool isMissingBrowser(const std::optional<Error> &error);

} // namespace es
