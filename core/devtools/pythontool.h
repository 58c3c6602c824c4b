#pragma once

#include "core/base/task.h"

namespace es {

/// A package from PyPI that helps to work on a project. It never goes into the project's own environment.
struct PythonTool
{
    const char *name;
    const char *version;
};

// packaging/dependencies.txt has the same versions.
inline constexpr PythonTool debugpyTool{"debugpy", "1.8.23"};
inline constexpr PythonTool tyTool{"ty", "1.5.0"};
inline constexpr PythonTool ruffTool{"ruff", "0.17.8"};
inline constexpr PythonTool pytestTool{"pytest", "9.2.0"};

/// Gives the virtual environment that has the tool: the one that ENVSTUDIO_TOOLS names, or else one in the
/// cache, which is made on first use. `installing` is called if that has to be done.
Task<QString> environmentWith(PythonTool tool, std::function<void(const QString &activity)> installing);

} // namespace es
