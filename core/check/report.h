#pragma once

#include "catalogue.h"
#include "fix.h"

#include "core/episode/episode.h"
#include "core/runner/foldermirror.h"
#include "core/runner/problem.h"

#include <QMap>

namespace es {

/// Its error has the cause, the place, and as the hint how to mend it.
struct Finding : Problem
{
    /// The shortest that was found to show it.
    SharedEpisode episode = {};
    /// Where the fault is a difference: what the same reset and actions gave another time.
    SharedEpisode otherEpisode = {};
    std::optional<Fix> fix = {};
    /// `otherEpisode` is a whole replay of a kept episode, so it can take that one's place.
    bool canBeAccepted = false;
};

struct CheckResult
{
    /// The worst first.
    enum class Status { Failed, Warned, Passed, Skipped, Waiting };

    const CheckInfo &info() const { return infoOf(check); }

    Check check;
    Status status = Status::Waiting;
    /// Why it was skipped, or what a pass rests on.
    QString note = {};
    std::vector<Finding> findings = {};
    /// It is a warning only because the time ran out before it was tested.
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
    /// Null if it is not in the report.
    const CheckResult *resultOf(Check check) const;

    QString target;
    QString name;
    /// Empty unless it is a project.
    QString folder;
    CheckLevel level = CheckLevel::Static;
    std::uint64_t seed = 0;
    /// What the server says of itself. Empty if it was not asked.
    QString apiVersion;
    QString mode;
    /// By OpenEnv's name for each way of deploying: what stands in its way, or nothing.
    QMap<QString, QString> deployments;
    std::vector<CheckResult> results;
    /// What the environment did to its private copy of the project.
    FileChanges changedFiles;
    /// What was covered, and which of the user's keys were passed or withheld, as sentences.
    QStringList notes;
};

} // namespace es
