#pragma once

#include "evidence.h"

/// What the checks that play share. checks.def declares the checks' own functions.
namespace es {

struct Repeater;

/// The names of the tools that /mcp lists. Nothing if it gives no list.
std::optional<QStringList> toolsOverMcp(const Evidence &evidence);

/// Samples episodes until the time or the steps are used up.
void explore(Evidence &evidence);
/// Adds short episodes with the seeds that people choose. `if seed:` forgets 0, for one.
void playUsualSeeds(Evidence &evidence);

void checkTestEpisodes(Evidence &evidence);
/// An action that an observation lists as legal must be accepted.
void checkLegalActions(Evidence &evidence);

/// With a `suspect`, which is known to vary, it only looks for the cause and never passes.
void checkLeftovers(Repeater &repeater, const std::optional<Script> &suspect = {});

} // namespace es
