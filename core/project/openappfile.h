#pragma once

#include "project.h"

#include "envs/openapp/settings.h"

namespace es {

inline constexpr int openAppFormatVersion = 1;

/// Reads the format that docs/openapp-tasks.md describes, with the built-in tasks before the file's own.
/// No variable overrides anything. `path` is only for naming places in errors.
Result<openapp::Settings> parseOpenAppSettings(const QString &text, const QString &path);

/// Those of OPENAPPS_URL and its like that are set: in this process, or else in `manifest`.
Variables openAppVariables(const Variables &manifest = {});
bool isOpenAppVariable(const QString &name);

/// These two apply those variables.
Result<openapp::Settings> readOpenAppSettings(const QString &path, const Variables &manifest = {});
Result<openapp::Settings> builtInOpenAppSettings();

/// Whether a project's own files set openapps_url or allowed_origins, rightly or not.
bool namesOpenAppAddresses(const QString &path, const Variables &manifest);

} // namespace es
