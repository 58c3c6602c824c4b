#pragma once

#include "policy.h"

namespace es {

/// The policies that answer at once.

Result<PreparedPolicy> prepareRandomPolicy(const PolicyOrder &order);
/// Plays the first legal action wherever the observation lists some, and otherwise a random one.
Result<PreparedPolicy> prepareScriptedPolicy(const PolicyOrder &order);
Result<PreparedPolicy> prepareFixedPolicy(const PolicyOrder &order);
Result<PreparedPolicy> prepareRecordedPolicy(const PolicyOrder &order);
Result<PreparedPolicy> prepareOptimalPolicy(const PolicyOrder &order);

struct Recording
{
    /// From an episode, a JSON list of actions, or a file with one a line.
    static Result<Recording> read(const PolicySettings &settings);

    /// Null unless it is an episode.
    Json resetArguments;
    std::vector<Json> actions;
};

} // namespace es
