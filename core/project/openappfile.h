#pragma once

#include "project.h"

#include "envs/openapp/settings.h"

namespace es {

inline constexpr int openAppFormatVersion = 1;

/// Reads the format that docs/openapp-tasks.md describes, with the built-in tasks before the file's own.
/// No variable overrides anything. `path` is only for naming places in errors.
Result<openapp::Settings> parseOpenAppSettings(const QString &text, const QString &path);

/// Returns OPENAPPS_URL and the related variables that are set, in this process or else in `manifest`.
Variables openAppVariables(const Variables &manifest = {});
bool isOpenAppVariable(const QString &name);

/// These two apply the overrides from openAppVariables().
Result<openapp::Settings> readOpenAppSettings(const QString &path, const Variables &manifest = {});
Result<openapp::Settings> builtInOpenAppSettings();

/// Whether a project's own files set openapps_url or allowed_origins, even to an invalid value.
bool namesOpenAppAddresses(const QString &path, const Variables &manifest);

} // namespace es
