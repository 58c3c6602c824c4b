#pragma once

#include "policysettings.h"

#include <vector>

namespace es {

/// What the policy "recorded:FILE" plays.
struct Recording
{
    /// From an episode, a JSON list of actions, or a file with one a line.
    static Result<Recording> read(const PolicySettings &settings);

    static QString pathOf(const PolicySettings &settings);

    /// Null unless it is an episode.
    Json resetArguments;
    std::vector<Json> actions;
};

} // namespace es
