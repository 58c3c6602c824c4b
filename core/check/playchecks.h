#pragma once

#include "evidence.h"

/// Helpers shared by the checks that play episodes. checks.def declares the checks' own functions.
namespace es {

struct Repeater;

/// The names of the tools that /mcp lists. Nothing if it gives no list.
std::optional<QStringList> toolsOverMcp(const Evidence &evidence);

/// Samples episodes until the time or the steps are used up.
void explore(Evidence &evidence);
/// Adds short episodes with commonly chosen seeds. For example, `if seed:` mishandles 0.
void playUsualSeeds(Evidence &evidence);

void checkTestEpisodes(Evidence &evidence);
/// Sampled actions seldom give the right answer, so its reward is first seen in the audit.
void checkRewardsOfReferences(Evidence &evidence);
/// An action that an observation lists as legal must be accepted.
void checkLegalActions(Evidence &evidence);

/// Given a `suspect`, a script that is known to diverge, it only looks for the cause and never passes.
void checkLeftovers(Repeater &repeater, const std::optional<Script> &suspect = {});

} // namespace es
