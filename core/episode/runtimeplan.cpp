#include "runtimeplan.h"

#include "replay.h"

#include "core/base/text.h"

namespace es {

Result<QString> runtimePlanOf(const Episode &episode)
{
    constexpr int mostActions = 100;
    constexpr std::size_t mostBytes = 65'536;
    ES_RETURN_IF_FAILED(checkReplayable(episode));
    if (episode.stepCount() < 1 || episode.stepCount() > mostActions)
        return fail(ErrorCode::InvalidInput, compose("A plan has 1 to %1 actions, and the episode has %2.",
                                                     mostActions, episode.stepCount()));
    if (!episode.secretNames().isEmpty())
        return fail(ErrorCode::InvalidInput, "The episode needs a secret, which a plan cannot hold.");
    Json options = episode.turnWithoutState(0).input;
    const Json seed = hasMember(options, "seed") && !options["seed"].is_null() ? options["seed"] : Json(0);
    if (!seed.is_number_integer() || seed < 0 || seed > std::numeric_limits<std::uint32_t>::max())
        return fail(ErrorCode::InvalidInput,
                    compose("A plan's seed has 32 bits, and the episode's is %1.", jsonText(seed)));
    if (!options.is_object())
        options = Json::object();
    options.erase("seed");
    options.erase("episode_id");
    Json actions = Json::array();
    for (int step = 1; step < episode.turnCount(); ++step)
        actions.push_back(episode.turnWithoutState(step).input);
    const std::string plan =
        dumpJson({{"plan_schema_version", "1"},
                  {"reset", {{"episode_id", "validation"}, {"seed", seed}, {"options", options}}},
                  {"actions", actions}},
                 2)
        + '\n';
    if (plan.size() > mostBytes)
        return fail(ErrorCode::InvalidInput,
                    compose("The episode's actions exceed a plan's %1.", byteLimit(mostBytes)));
    return toQString(plan);
}

} // namespace es
