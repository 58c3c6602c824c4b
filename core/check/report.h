#pragma once

#include "catalogue.h"
#include "fix.h"

#include "core/episode/episode.h"
#include "core/runner/foldermirror.h"
#include "core/runner/problem.h"

#include <QMap>

namespace es {

/// A wrong episode beside the reference of its task.
struct AnswerPair
{
    /// Such as "task t04".
    QString task = {};
    /// The answering action, or else one line for each action.
    QString wrong = {};
    double wrongReturn = 0;
    /// Empty if the task has no reference.
    QString reference = {};
    double referenceReturn = 0;
    /// The name of the reward's part that paid the most, if the reward has parts.
    QString part = {};
    /// `wrong` is a right answer that has lost credit.
    bool isRight = false;
};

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
    /// False if the fix is not a change of how `episode` plays.
    bool isTestable = true;
    /// A short headline, and how far the fault reaches, as in "121 of 300 tasks". Either may be empty.
    QString title = {};
    QString extent = {};
    std::optional<AnswerPair> answers = {};
};

struct CheckResult
{
    /// Ordered from worst to best. A note has a finding that may well be meant, and never counts as a
    /// failure.
    enum class Status { Failed, Warned, Noted, Passed, Skipped, Waiting };

    const CheckInfo &info() const { return infoOf(check); }
    /// A check that has failed may also have findings that only warn.
    Status statusOf(const Finding &finding) const
    {
        return finding.isWarning ? std::max(status, Status::Warned) : status;
    }

    Check check;
    Status status = Status::Waiting;
    /// Why the check was skipped, or what a pass is based on.
    QString note = {};
    std::vector<Finding> findings = {};
    /// The result is a warning only because time ran out before the check ran.
    bool isCutShort = false;
};

/// How the reference, or the best answer of one probe, did over the tasks.
struct ProbeScore
{
    /// Nothing for the reference.
    std::optional<Check> probe = {};
    QString name = {};
    double meanReturn = 0;
    /// On how many of `tasks` it earned full credit.
    int fullCredit = 0;
    int tasks = 0;
};

/// What the audit covered.
struct AuditSummary
{
    /// The tasks, or seeds, that were probed, and how many of those have a reference.
    int tasks = 0;
    int references = 0;
    /// 0 if the environment lists no tasks.
    int allTasks = 0;
    /// The most wrong answers that were sent to one task.
    int wrongAnswers = 0;
    QString referenceSource = {};
    std::vector<ProbeScore> probes = {};
};

/// "failed", "warning", "note", "passed", "skipped" or "waiting".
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
    /// Whether the report has the probes, and no task was played with a reference.
    bool isGraderUntested() const;
    /// "Not ready for training."
    QString verdict() const;
    /// "Tried 20 of 300 tasks, each with its reference and up to 24 wrong answers." Empty without an audit.
    QString coverage() const;
    QString verdictWithCoverage() const { return (verdict() + ' ' + coverage()).trimmed(); }
    /// Null if the check is not in the report.
    const CheckResult *resultOf(Check check) const;

    QString target;
    QString name;
    /// Empty unless the target is a project.
    QString folder;
    CheckLevel level = CheckLevel::Static;
    /// Only the rewards and tasks were checked.
    bool isAudit = false;
    std::uint64_t seed = 0;
    /// The API version and mode that the server reports. Empty if it was not asked.
    QString apiVersion;
    QString mode;
    /// Maps OpenEnv's name for each deployment mode to what prevents it, or to an empty string.
    QMap<QString, QString> deployments;
    std::vector<CheckResult> results;
    AuditSummary audit;
    /// What the environment did to its private copy of the project.
    FileChanges changedFiles;
    /// What was covered, and which of the user's keys were passed or withheld, as sentences.
    QStringList notes;
};

} // namespace es
