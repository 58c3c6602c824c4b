#pragma once

#include "policysettings.h"

#include <vector>

namespace es {

/// What the policy "recorded:FILE" plays.
struct Recording
{
    /// Reads an episode file, a JSON list of actions, or a file with one action per line.
    static Result<Recording> read(const PolicySettings &settings);

    static QString pathOf(const PolicySettings &settings);

    /// Null unless the file is an episode.
    Json resetArguments;
    std::vector<Json> actions;
};

} // namespace es
