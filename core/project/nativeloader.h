#pragma once

#include "project.h"
#include "target.h"

#include "core/server/environment.h"
#include "envs/grid/level.h"

#include <functional>

namespace es {

namespace openapp {
struct Settings;
}

struct BuiltIn
{
    QString name;
    std::function<Result<SharedEnvironment>()> load;
    /// The text of the level, if the built-in is a grid.
    QString level = {};
};
using BuiltIns = std::vector<BuiltIn>;

QStringList namesOf(const BuiltIns &builtIns);

/// Loads a built-in, project without code, level or plugin into this process. Loading a plugin runs its code.
Result<SharedEnvironment> loadNative(const Target &target, const BuiltIns &builtIns);

Result<SharedEnvironment> loadProject(const Project &project);
Result<SharedEnvironment> loadLevel(grid::Level level, const Json &metadata = Json::object());
Result<SharedEnvironment> loadOpenApp(openapp::Settings settings, const Json &metadata = Json::object());

} // namespace es
