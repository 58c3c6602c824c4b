#pragma once

#include "core/base/result.h"

namespace es {

/// A new project's name must be an ASCII Python identifier. The hint suggests one that is.
Result<> checkProjectName(const QString &name);

/// A Python project is a package, and must not hide a module that it or its libraries import.
Result<> checkPackageName(const QString &name);

/// A field's name must also be free in OpenEnv's and Pydantic's base classes.
Result<> checkFieldName(const QString &name);

/// OpenEnv's rule for class names: "my_game_env" gives "MyGame".
QString classPrefix(const QString &name);

/// "my_game" gives "My Game".
QString displayTitle(const QString &name);

} // namespace es
