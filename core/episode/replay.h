#pragma once

#include "compare.h"
#include "recorder.h"

namespace es {

/// Where a replay first went another way.
struct Divergence
{
    /// "step 4: reward 1.0 → 1.3".
    QString summary() const;

    int step = 0;
    Difference difference = {};
    /// Instead of a difference: why the turn was not taken.
    std::optional<QString> refusal = {};
};

struct ReplayPlan
{
    SharedEpisode episode;
    /// The index of the last turn to play.
    int lastTurn = 0;
    IgnoreRules ignored = {};
    /// Otherwise it goes on for as long as the environment takes the actions.
    bool stopsAtDifference = true;
    /// Called once at most.
    std::function<void(const Divergence &)> diverged = {};
};

/// Fails for an episode that lacks turns.
Result<> checkReplayable(const Episode &episode);

/// Sends the episode's inputs again, and gives each new turn to `played`, which may return false to stop.
/// Fails with ErrorCode::Mismatch, naming the first step that differed.
void replayEpisode(const std::shared_ptr<Recorder> &recorder, ReplayPlan plan, Callback<> done,
                   std::function<bool(const Turn &)> played = {});

} // namespace es
