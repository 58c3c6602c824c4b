#include "clientcode.h"

#include "core/base/text.h"
#include "core/episode/pythonexport.h"
#include "core/schema/sampler.h"
#include "core/server/publishedschemas.h"

namespace es {
namespace {

constexpr const char *clientLoop = R"py(%1from openenv.core.generic_client import GenericEnvClient

MAX_STEPS = 20


def choose_action(observation):
    """Your policy goes here."""
    return %2


with GenericEnvClient(base_url=%3).sync() as env:
%4    result = env.reset(%5)
    total = 0.0
    for _ in range(MAX_STEPS):
        result = env.step(choose_action(result.observation))
        total += result.reward or 0.0
        print(result.observation, result.reward, result.done)
        if result.done:
            break
    print("Return:", total)
)py";

constexpr const char *toolListing =
    R"py(    print([tool["name"] for tool in env.step({"type": "list_tools"}).observation["tools"]])
)py";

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
    return toolCall(tool.name.toStdString(), example(tool.arguments));
}

} // namespace

QString pythonClientCode(const QUrl &url, const PlayModel &play)
{
    if (play.description().isPlain())
        return pythonScript(*play.episode(), url, 1).value_or(QString());
    return compose(clientLoop, play.episode()->secretNames().isEmpty() ? "" : "import os\n\n",
                   pythonLiteral(exampleAction(play)), pythonLiteral(url.toString().toStdString()),
                   play.tools().empty() ? "" : toolListing, pythonKeywords(play.resetArguments()));
}

} // namespace es
