#pragma once

#include "shipplan.h"

#include "core/episode/secrets.h"
#include "core/episode/testepisode.h"

namespace es {

/// What the studio knows beyond the project's files.
struct TrialChoices
{
    /// The one that was played by hand. Without steps, a project without code plays a random one.
    SharedEpisode played = {};
    /// Whether steps may be repeated. The manifest decides by default.
    std::optional<bool> replays = {};
    /// For the container of an image, over the manifest's. A Space's container gets the Space's.
    Variables variables = {};
    Secrets secrets = {};
    bool isTrusted = true;
};

/// The episode that was played, and then the project's test episodes.
Task<std::vector<TestEpisode>> gatherEpisodes(std::shared_ptr<const ShipPlan> plan, TrialChoices choices,
                                              std::function<void(const QString &)> log);

} // namespace es
