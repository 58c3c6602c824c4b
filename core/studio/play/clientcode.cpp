#include "clientcode.h"

#include "core/base/text.h"
#include "core/episode/pythonexport.h"
#include "core/schema/sampler.h"

namespace es {
namespace {

Json exampleAction(const PlayModel &play)
{
    if (play.episode()->stepCount() > 0)
        return play.episode()->turnWithoutState(1).input;
    envstudio::Random random(1);
    const auto example = [&](const SchemaDocument &schema) {
        const Json drawn = sample(schema.root(), random).value_or(nullptr);
        return drawn.is_object() ? drawn : Json::object();
    };
    if (play.tools().empty())
        return example(play.actionSchema());
    const PlayModel::Tool &tool = play.tools().front();
    return {{"tool_name", tool.name.toStdString()}, {"arguments", example(tool.arguments)}};
}

} // namespace

QString pythonClientCode(const QUrl &url, const PlayModel &play)
{
    if (play.description().isPlain())
        return pythonScript(*play.episode(), url, 1).value_or(QString());
    const QString address = pythonLiteral(url.toString().toStdString());
    const QString reset = pythonKeywords(play.resetArguments());
    const Json action = exampleAction(play);
    const QString imports = play.episode()->secretNames().isEmpty() ? "" : "import os\n\n";
    if (hasMember(action, "tool_name") && !play.tools().empty()) {
        return imports
               + compose("from openenv.core.mcp_client import MCPToolClient\n\n"
                         "with MCPToolClient(base_url=%1).sync() as env:\n"
                         "    env.reset(%2)\n"
                         "    print([tool.name for tool in env.list_tools()])\n"
                         "    print(env.call_tool(%3, %4))\n",
                         address, reset, pythonLiteral(action["tool_name"]),
                         pythonKeywords(member(action, "arguments")));
    }
    return imports
           + compose("from openenv.core.generic_client import GenericEnvClient\n\n"
                     "with GenericEnvClient(base_url=%1).sync() as env:\n"
                     "    env.reset(%2)\n"
                     "    result = env.step(%3)\n"
                     "    print(result.observation, result.reward, result.done)\n",
                     address, reset, pythonLiteral(action));
}

} // namespace es
