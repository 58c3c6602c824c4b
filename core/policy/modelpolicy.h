#pragma once

#include "policy.h"

namespace es {

/// A model is told why an answer cannot be used, and asked again. After this many for one step, the episode
/// is an error.
inline constexpr int mostUnusableAnswers = 3;

Result<PreparedPolicy> prepareModelPolicy(const PolicyOrder &order);

} // namespace es
