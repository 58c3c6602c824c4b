#include "randomplay.h"

#include "recorder.h"

#include "core/schema/sampler.h"

namespace es {
namespace {

struct RandomPlay
{
    std::shared_ptr<Recorder> recorder;
    SchemaDocument actions;
    envstudio::Random random;
    int maxSteps;
    Callback<SharedEpisode> done;
};

void continueRandomPlay(const std::shared_ptr<RandomPlay> &play, const Request &request)
{
    play->recorder->play(request, [play](const Result<Turn> &turn) {
        if (!turn)
            return play->done(Failure(turn.error()));
        if (turn->done() || turn->step >= play->maxSteps)
            return play->done(play->recorder->episode());
        if (const std::optional<Json> action = sample(play->actions.root(), play->random))
            continueRandomPlay(play, {Request::Kind::Step, *action});
        else
            play->done(fail(ErrorCode::Unsupported, "No action that fits the schema could be made up."));
    });
}

} // namespace

void playRandomEpisode(EnvClient &client, const Json &actionSchema, std::uint64_t seed, int maxSteps,
                       Callback<SharedEpisode> done)
{
    const Result<SchemaDocument> actions = SchemaDocument::compile(actionSchema);
    if (!actions)
        return done(Failure(actions.error()));
    const auto recorder =
        Recorder::create(client, std::make_shared<Secrets>(), [] { return std::make_shared<Episode>(); });
    // Inverted, or the actions would repeat the environment's own draws.
    const envstudio::Random random(~seed);
    continueRandomPlay(
        std::make_shared<RandomPlay>(RandomPlay{recorder, *actions, random, maxSteps, std::move(done)}),
        {Request::Kind::Reset, {{"seed", seed}}});
}

} // namespace es
