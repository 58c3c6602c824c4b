#include "playing.h"

#include "compare.h"

#include "core/base/text.h"
#include "core/schema/sampler.h"

#include <QElapsedTimer>

namespace es {
namespace {

struct RandomPlay
{
    EnvClient &client;
    SchemaDocument actions;
    envstudio::Random random;
    int maxSteps;
    Callback<Episode> done;
    Episode episode = {};
};

void continueRandomPlay(const std::shared_ptr<RandomPlay> &play, const Json &input)
{
    const TurnKind kind = play->episode.isEmpty() ? TurnKind::Reset : TurnKind::Step;
    playTurn(play->client, kind, input, [play](Result<PlayedTurn> played) {
        if (!played)
            return play->done(Failure(played.error()));
        play->episode.append(std::move(played->turn), std::move(played->state));
        if (play->episode.isDone() || play->episode.stepCount() >= play->maxSteps)
            return play->done(std::move(play->episode));
        if (const std::optional<Json> action = sample(play->actions.root(), play->random))
            continueRandomPlay(play, *action);
        else
            play->done(fail(ErrorCode::Unsupported, "No action that fits the schema could be made up."));
    });
}

struct Replay
{
    EnvClient &client;
    Episode episode;
    Callback<> done;
    Json expectedState = {};
};

void continueReplay(const std::shared_ptr<Replay> &replay, int index)
{
    const TurnKind kind = index == 0 ? TurnKind::Reset : TurnKind::Step;
    playTurn(replay->client, kind, replay->episode.turn(index).input,
             [replay, index](Result<PlayedTurn> played) {
                 if (!played) {
                     played.error().place = compose("step %1", index);
                     return replay->done(Failure(played.error()));
                 }
                 replay->episode.advanceState(replay->expectedState, index);
                 std::optional<Difference> difference =
                     firstDifference(replay->episode.turn(index).result, played->turn.result);
                 if (!difference)
                     difference = firstDifference(replay->expectedState, played->state, "state");
                 if (difference) {
                     return replay->done(
                         fail(ErrorCode::Mismatch,
                              compose("The replay differs at step %1: %2 was %3 when played, and is now %4.",
                                      index, difference->path, difference->expected, difference->actual)));
                 }
                 if (index == replay->episode.stepCount())
                     replay->done({});
                 else
                     continueReplay(replay, index + 1);
             });
}

} // namespace

void playTurn(EnvClient &client, TurnKind kind, const Json &input, Callback<PlayedTurn> done)
{
    QElapsedTimer clock;
    clock.start();
    auto answered = [&client, input, clock, done = std::move(done)](Result<Json> result) {
        if (!result)
            return done(Failure(result.error()));
        Turn turn{input, std::move(*result), static_cast<double>(clock.nsecsElapsed()) / 1e6};
        // The turn has happened, so it is kept even if the state cannot be read.
        client.state([turn = std::move(turn), done](Result<Json> state) mutable {
            done(PlayedTurn{std::move(turn), state ? std::move(*state) : Json()});
        });
    };
    if (kind == TurnKind::Reset)
        client.reset(input, std::move(answered));
    else
        client.step(input, std::move(answered));
}

void playRandomEpisode(EnvClient &client, const Json &actionSchema, std::uint64_t seed, int maxSteps,
                       Callback<Episode> done)
{
    const Result<SchemaDocument> actions = SchemaDocument::compile(actionSchema);
    if (!actions)
        return done(Failure(actions.error()));
    // Inverted, or the actions would repeat the environment's own draws.
    const envstudio::Random random(~seed);
    continueRandomPlay(
        std::make_shared<RandomPlay>(RandomPlay{client, *actions, random, maxSteps, std::move(done)}),
        {{"seed", seed}});
}

void replayEpisode(EnvClient &client, Episode episode, Callback<> done)
{
    if (episode.isEmpty())
        return done(fail(ErrorCode::InvalidInput, "The episode is empty, so there is nothing to replay."));
    continueReplay(std::make_shared<Replay>(Replay{client, std::move(episode), std::move(done)}), 0);
}

} // namespace es
