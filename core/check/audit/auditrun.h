#pragma once

#include "audit.h"

#include "core/check/checkrun.h"

namespace es {

/// Asks the user first if the probes cost money. If they are not allowed, skips their checks.
bool mayProbe(const Evidence &evidence, const CheckQuestion &ask);

/// Finds the references, plays the probes, and passes what they showed to `check`.
void runAudit(Evidence &evidence, const Audit::Progress &announce, const std::function<void(Audit &)> &check);

} // namespace es
