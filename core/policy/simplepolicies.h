#pragma once

#include "policy.h"

namespace es {

/// The policies that answer at once.

/// With `takesFirst`, it plays the first legal action wherever the observation lists some.
Result<PreparedPolicy> prepareRandomPolicy(const Arena &arena, bool takesFirst);
Result<PreparedPolicy> prepareFixedPolicy(const Json &action, const Arena &arena);
Result<PreparedPolicy> prepareRecordedPolicy(const PolicySettings &settings);
Result<PreparedPolicy> prepareOptimalPolicy(const Arena &arena);

struct Recording
{
    /// From an episode, a JSON list of actions, or a file with one a line.
    static Result<Recording> read(const PolicySettings &settings);

    /// Null unless it is an episode.
    Json resetArguments;
    std::vector<Json> actions;
};

} // namespace es
