#pragma once

#include "policy.h"

namespace es {

/// A shell command that reads one line for each action that is wanted, and writes one: see
/// docs/evaluating.md. Each policy has a process of its own, which plays one episode after another.
Result<PreparedPolicy> prepareProgramPolicy(const PolicyOrder &order);

} // namespace es
