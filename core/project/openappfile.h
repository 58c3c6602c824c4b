#pragma once

#include "core/base/result.h"
#include "envs/openapp/settings.h"

namespace es {

inline constexpr int openAppFormatVersion = 1;

/// Reads the format that docs/openapp-tasks.md describes, with the built-in tasks before the file's own.
/// No variable overrides anything. `path` is only for naming places in errors.
Result<openapp::Settings> parseOpenAppSettings(const QString &text, const QString &path);

/// These two apply OPENAPPS_URL and the other variables of this process.
Result<openapp::Settings> readOpenAppSettings(const QString &path);
Result<openapp::Settings> builtInOpenAppSettings();

} // namespace es
