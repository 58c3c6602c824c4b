#pragma once

#include "catalogue.h"
#include "fix.h"

#include "core/episode/episode.h"
#include "core/runner/foldermirror.h"
#include "core/runner/problem.h"

#include <QMap>

namespace es {

/// A problem that a check found. Its error has the cause and the place, and the hint says how to fix it.
struct Finding : Problem
{
    /// The shortest episode found that shows the problem.
    SharedEpisode episode = {};
    /// If the fault is a divergence: what the same reset and actions gave another time.
    SharedEpisode otherEpisode = {};
    std::optional<Fix> fix = {};
    /// `otherEpisode` is a complete replay of a test episode, so it can become the new baseline.
    bool canBeAccepted = false;
};

struct CheckResult
{
    /// Ordered from worst to best.
    enum class Status { Failed, Warned, Passed, Skipped, Waiting };

    const CheckInfo &info() const { return infoOf(check); }

    Check check;
    Status status = Status::Waiting;
    /// Why the check was skipped, or what a pass is based on.
    QString note = {};
    std::vector<Finding> findings = {};
    /// The result is a warning only because time ran out before the check ran.
    bool isCutShort = false;
};

/// "failed", "warning", "passed", "skipped" or "waiting".
QString statusName(CheckResult::Status status);

/// Has only the checks that apply to the target, up to the level that was asked for.
struct CheckReport
{
    int count(CheckResult::Status status) const;
    QStringList idsOf(CheckResult::Status status) const;
    /// `isStrict` counts warnings as failures.
    bool passes(bool isStrict = false) const;
    /// "1 failed, 2 warnings, 30 passed, 4 skipped", without the parts that are zero.
    QString summary() const;
    /// Null if the check is not in the report.
    const CheckResult *resultOf(Check check) const;

    QString target;
    QString name;
    /// Empty unless the target is a project.
    QString folder;
    CheckLevel level = CheckLevel::Static;
    std::uint64_t seed = 0;
    /// The API version and mode that the server reports. Empty if it was not asked.
    QString apiVersion;
    QString mode;
    /// Maps OpenEnv's name for each deployment mode to what prevents it, or to an empty string.
    QMap<QString, QString> deployments;
    std::vector<CheckResult> results;
    /// What the environment did to its private copy of the project.
    FileChanges changedFiles;
    /// What was covered, and which of the user's keys were passed or withheld, as sentences.
    QStringList notes;
};

} // namespace es
