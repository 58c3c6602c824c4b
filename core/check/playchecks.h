#pragma once

#include "evidence.h"

/// The checks that need the environment running, but for the judges that checks.def declares.
namespace es {

struct Repeater;

// routechecks.cpp
/// Those that change nothing.
void checkDescribingRoutes(Evidence &evidence);
void checkPlayingRoutes(Evidence &evidence);
/// The names of the tools that /mcp lists. Nothing if it gives no list.
std::optional<QStringList> toolsOverMcp(const Evidence &evidence);

// toolchecks.cpp
std::vector<ActionMaker::Tool> listTools(Evidence &evidence, PlayedSession &session);

// exploring.cpp
/// A few short episodes. False if no step could be taken, which the ledger then has the reason for.
bool checkFirstSteps(Evidence &evidence, PlayedSession &session);
void explore(Evidence &evidence);
/// Adds short episodes with the seeds that people choose. `if seed:` forgets 0, for one.
void playUsualSeeds(Evidence &evidence);
/// The exceptions and hangs of all runs.
void checkMishaps(Evidence &evidence);

// legalchecks.cpp
/// An action that an observation lists as legal must be taken.
void checkLegalActions(Evidence &evidence);

// sessionchecks.cpp
void checkBadAction(Evidence &evidence);
void checkKept(Evidence &evidence);
void checkSecondSession(Evidence &evidence);

// turnchecks.cpp
/// What must hold for each turn of all runs.
void checkTurns(Evidence &evidence);

// determinismchecks.cpp
void checkReplays(Repeater &repeater);
void checkOtherProcess(const Repeater &repeater);

// isolationchecks.cpp
/// With a `suspect`, which is known to vary, it only looks for the cause and never passes.
void checkLeftovers(Repeater &repeater, const std::optional<Script> &suspect = {});
void checkIsolation(Repeater &repeater);

// growthchecks.cpp
void checkGrowth(Evidence &evidence);

} // namespace es
