#pragma once

#include "estimate.h"
#include "evalrun.h"

#include <span>

namespace es {

struct Scores;

/// How the rollouts of one task went.
struct TaskScore
{
    /// Signal means that the returns differ. SameReturn stands for the first two where no rule says what a
    /// success is. Unknown means that too few rollouts have a score.
    enum class Group { NeverSolved, AlwaysSolved, Signal, SameReturn, Unknown };

    /// Scores the task whose first episode is `firstEpisode`.
    static TaskScore of(const EvalRun &run, const Scores &scores, qint64 firstEpisode);

    /// "never_solved", as files spell it.
    const char *groupName() const;
    /// More than half of the rollouts succeeded.
    bool isMostlySolved() const { return 2 * successes > trials; }

    qint64 firstEpisode = 0;
    int played = 0;
    /// The rollouts that the success rate counts: all but the unscored.
    int trials = 0;
    int successes = 0;
    /// The rollouts that the mean counts: see Scores::returnOf().
    int counted = 0;
    double meanReturn = noNumber;
    Group group = Group::Unknown;
};

/// The mean of the tasks' mean returns.
Estimate meanReturnOf(std::span<const TaskScore> tasks);
/// The unbiased estimate of the chance that at least one of `k` rollouts succeeds. Tasks with fewer than `k`
/// trials are left out.
Estimate passAt(qint64 k, std::span<const TaskScore> tasks);

struct TaskScores
{
    static TaskScores of(const EvalRun &run, const Scores &scores);

    qint64 count(TaskScore::Group group) const { return std::ranges::count(all, group, &TaskScore::group); }

    /// The tasks that have an outcome, in the run's order.
    std::vector<TaskScore> all = {};
    qint64 rollouts = 1;
    /// For k = `rollouts`.
    Estimate passAtK = {};
    /// The share of the tasks whose returns differ, among those with two or more.
    double signalShare = noNumber;
};

/// The tasks that have one value in some field.
struct TaskBreakdown
{
    /// One row for each value of `field`, which may be a dotted path, in the order in which they first
    /// appear.
    static Result<std::vector<TaskBreakdown>> by(const QString &field, const EvalRun &run,
                                                 const Scores &scores);
    /// The fields that have few enough values to break scores down by.
    static QStringList fieldsOf(const EvalRun &run);

    QString value;
    std::vector<TaskScore> tasks = {};
};

} // namespace es
