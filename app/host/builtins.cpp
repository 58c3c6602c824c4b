#include "builtins.h"

#include "core/base/text.h"
#include "core/project/levelfile.h"
#include "core/project/openappfile.h"
#include "envs/echo/echo.h"
#include "envs/grid/gridworld.h"
#include "envs/number_guessing/numberguessing.h"

namespace es {
namespace {

Result<SharedEnvironment> loadGridWorld()
{
    ES_ASSIGN_OR_RETURN(grid::Level level, parseLevel(toQString(grid::gridWorldLevel), "grid_world"));
    return loadLevel(std::move(level));
}

Result<SharedEnvironment> loadBuiltInOpenApp()
{
    return builtInOpenAppSettings().and_then(
        [](openapp::Settings settings) { return loadOpenApp(std::move(settings)); });
}

} // namespace

BuiltIns builtIns()
{
    return {
        {"grid_world", loadGridWorld, toQString(grid::gridWorldLevel)},
        {"number_guessing", [] { return Environment::load(guessing::table()); }},
        {"echo", [] { return Environment::load(echo::table()); }},
        {"openapp", loadBuiltInOpenApp},
    };
}

} // namespace es
