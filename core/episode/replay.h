#pragma once

#include "compare.h"
#include "recorder.h"

namespace es {

/// The first point at which a replay differed from the recording.
struct Divergence
{
    /// Returns a line such as "step 4: reward 1.0 → 1.3".
    QString summary() const;

    int step = 0;
    Difference difference = {};
    /// Why the turn could not be played. If set, it replaces `difference`.
    std::optional<QString> refusal = {};
};

struct ReplayPlan
{
    SharedEpisode episode;
    /// The index of the last turn to play.
    int lastTurn = 0;
    IgnoreRules ignored = {};
    /// If false, the replay continues for as long as the environment accepts the actions.
    bool stopsAtDifference = true;
    /// Called once at most.
    std::function<void(const Divergence &)> diverged = {};
};

/// Fails for an episode that lacks turns.
Result<> checkReplayable(const Episode &episode);

/// Sends the episode's inputs again, and gives each new turn to `played`, which may return false to stop.
/// Fails with ErrorCode::Mismatch, naming the first step that differed.
Task<> replayEpisode(std::shared_ptr<Recorder> recorder, ReplayPlan plan,
                     std::function<bool(const Turn &)> played = {});

} // namespace es
