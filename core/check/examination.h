#pragma once

#include "report.h"
#include "subject.h"

namespace es {

/// Is told the report so far, and what is being done now.
using CheckProgress = std::function<void(const CheckReport &, const QString &activity)>;

/// Runs every check that applies, in order. It waits for the subject, so it needs a thread of its own.
CheckReport examine(const CheckRequest &request, const Subject &subject, const CheckProgress &progress);

} // namespace es
