#pragma once

#include "catalogue.h"

#include "core/runner/targetspec.h"

namespace es {

/// What to check, and how far.
struct CheckRequest : TargetSpec
{
    /// By default every level, unless steps would be taken on someone's running server, or in a project that
    /// has turned replay off.
    std::optional<CheckLevel> level = {};
    /// Otherwise only what runs none of the project's code is checked.
    bool isTrusted = true;
    /// Overrides the manifest's `replay`.
    std::optional<bool> replays = {};
    /// Left out of the report, and skipped in it.
    std::vector<Check> omitted = {};
    std::vector<Check> skipped = {};

    std::uint64_t seed = 0;
    /// The budget of the semantic level: sampled steps, and the time for those and all that follows them.
    int steps = 1000;
    double seconds = 30;
    /// A longer wait for a step is a hang. By default the manifest's, or 10.
    std::optional<double> stepSeconds = {};

    /// Null takes those of the first kept episode.
    Json reset = {};
    Json query = {};
    /// Makes the mechanical fixes first.
    bool fixes = false;
};

} // namespace es
