#pragma once

#include "core/base/result.h"

namespace es {

/// A new project's name must be an ASCII Python identifier. The hint suggests one that is.
Result<> checkProjectName(const QString &name);

/// OpenEnv's rule for class names: "my_game_env" gives "MyGame".
QString classPrefix(const QString &name);

/// "my_game" gives "My Game".
QString displayTitle(const QString &name);

} // namespace es
