#include "randomplay.h"

#include "core/schema/sampler.h"

namespace es {

Task<SharedEpisode> playRandomEpisode(EnvClient *client, Json actionSchema, std::uint64_t seed, int maxSteps)
{
    ES_TRY_VALUE(const SchemaDocument actions, SchemaDocument::compile(actionSchema));
    const auto recorder =
        Recorder::create(*client, std::make_shared<Secrets>(), [] { return std::make_shared<Episode>(); });
    // Inverted, or the actions would repeat the environment's own draws.
    envstudio::Random random(~seed);
    ES_TRY_VALUE(Turn turn, recorder->take({Request::Kind::Reset, {{"seed", seed}}}));
    while (!turn.done() && turn.step < maxSteps) {
        const std::optional<Json> action = sample(actions.root(), random);
        if (!action)
            co_return fail(ErrorCode::Unsupported, "No action that fits the schema could be made up.");
        ES_TRY_VALUE(turn, recorder->take({Request::Kind::Step, *action}));
    }
    co_return recorder->episode();
}

} // namespace es
