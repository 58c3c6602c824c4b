#pragma once

#include "catalogue.h"

#include "core/runner/targetspec.h"
#include "core/tasks/taskref.h"

namespace es {

/// What to check, and how far.
struct CheckRequest : TargetSpec
{
    /// By default every level, unless steps would be taken on someone's running server, or in a project that
    /// has turned replay off.
    std::optional<CheckLevel> level = {};
    /// If false, only the checks that run none of the project's code are run.
    bool isTrusted = true;
    /// Overrides the manifest's `replay`.
    std::optional<bool> replays = {};
    /// Omitted checks are left out of the report. Skipped checks appear in it as skipped.
    std::vector<Check> omitted = {};
    std::vector<Check> skipped = {};

    std::uint64_t seed = 0;
    /// The budget of the semantic level: sampled steps, and the time for those and all that follows them.
    int steps = 1000;
    double seconds = 30;
    /// A step that takes longer counts as a hang. Defaults to the manifest's value, or 10.
    std::optional<double> stepSeconds = {};

    /// The reset arguments. Null uses those of the first test episode.
    Json reset = {};
    Json query = {};
    /// The tasks to spread the episodes over. If this is empty and `reset` is null, all of them.
    TaskFilter tasks = {};
    /// Runs only the checks of rewards and tasks, on every task and with no time limit.
    bool isAudit = false;
    /// How many tasks are probed. By default a sample, and in an audit all, unless that costs money.
    std::optional<int> auditedTasks = {};
    /// Plays the probes without asking, even if they cost money or the project has turned replay off.
    bool probes = false;
    /// Where stored rollouts are looked for. By default, the user's folder of runs.
    std::optional<QString> runLibrary = {};
    /// Applies the automatic fixes before checking.
    bool fixes = false;
};

} // namespace es
