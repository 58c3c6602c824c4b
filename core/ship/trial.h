#pragma once

#include "shipplan.h"

#include "core/episode/secrets.h"
#include "core/episode/testepisode.h"

namespace es {

/// What the studio knows beyond the project's files.
struct TrialChoices
{
    /// The episode played by hand. If it has no steps, a project without code plays a random episode.
    SharedEpisode played = {};
    /// Whether steps may be repeated. The manifest decides by default.
    std::optional<bool> replays = {};
    /// Variables that override the manifest's in an image's container. A Space's container gets its own.
    Variables variables = {};
    Secrets secrets = {};
    bool isTrusted = true;
};

/// The episode that was played, and then the project's test episodes.
Task<std::vector<TestEpisode>> gatherEpisodes(std::shared_ptr<const ShipPlan> plan, TrialChoices choices,
                                              std::function<void(const QString &)> log);

} // namespace es
