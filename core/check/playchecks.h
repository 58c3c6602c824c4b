#pragma once

#include "evidence.h"

/// The checks that need the environment running, but for the judges that checks.def declares.
namespace es {

struct Repeater;

// routechecks.cpp
/// Those that change nothing.
void checkDescribingRoutes(Evidence &evidence);
void checkPlayingRoutes(Evidence &evidence);

// toolchecks.cpp
std::vector<ActionMaker::Tool> listTools(Evidence &evidence, PlayedSession &session);

// exploring.cpp
/// A few short episodes. False if no step could be taken, which the ledger then has the reason for.
bool checkFirstSteps(Evidence &evidence, PlayedSession &session);
void explore(Evidence &evidence);
/// The exceptions and hangs of all runs.
void checkMishaps(Evidence &evidence);

// sessionchecks.cpp
void checkBadAction(Evidence &evidence);
void checkKept(Evidence &evidence);
void checkSecondSession(Evidence &evidence);

// turnchecks.cpp
/// What must hold for each turn of all runs.
void checkTurns(Evidence &evidence);

// repeatchecks.cpp
/// Those of the next two files. `meanwhile` runs before the second process is waited for.
void checkRepeats(Evidence &evidence, const std::function<void()> &meanwhile);

// determinismchecks.cpp
void checkReplays(Repeater &repeater);
void checkOtherProcess(const Repeater &repeater);

// isolationchecks.cpp
/// With a `suspect`, which is known to vary, it only looks for the cause and never passes.
void checkLeftovers(Repeater &repeater, const std::optional<Script> &suspect = {});
void checkSessions(Repeater &repeater);

// growthchecks.cpp
void checkGrowth(Evidence &evidence);

} // namespace es
