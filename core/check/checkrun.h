#pragma once

#include "envundertest.h"
#include "report.h"

namespace es {

/// Receives the report so far and the current activity.
using CheckProgress = std::function<void(const CheckReport &, const QString &activity)>;

/// Asks the user whether to go on with what the sentences describe.
using CheckQuestion = std::function<bool(const QString &)>;

/// Runs every check that applies, in order. It waits for the environment, so it needs a thread of its own.
CheckReport runChecks(const CheckRequest &request, const EnvUnderTest &env, const CheckProgress &progress,
                      const CheckQuestion &ask);

} // namespace es
