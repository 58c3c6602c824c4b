#pragma once

#include "episode.h"

#include "core/client/envclient.h"

/// Episodes played on an open EnvClient. As with its own calls, callbacks are dropped with the client.
namespace es {

struct PlayedTurn
{
    Turn turn;
    /// Null if the environment refuses to give it.
    Json state;
};

enum class TurnKind { Reset, Step };

/// Resets or steps, and then reads the state.
void playTurn(EnvClient &client, TurnKind kind, const Json &input, Callback<PlayedTurn> done);

/// Plays actions drawn from `actionSchema` until the episode ends or has `maxSteps`. The same for one seed.
void playRandomEpisode(EnvClient &client, const Json &actionSchema, std::uint64_t seed, int maxSteps,
                       Callback<Episode> done);

/// Sends the episode's inputs again. Fails with ErrorCode::Mismatch at the first result or state that
/// differs.
void replayEpisode(EnvClient &client, Episode episode, Callback<> done);

} // namespace es
