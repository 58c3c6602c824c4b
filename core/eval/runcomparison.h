#pragma once

#include "scores.h"

#include <span>

namespace es {

/// Compares two runs task by task, or seed by seed. Pairing cancels the randomness that both share.
struct RunComparison
{
    struct Pair
    {
        double change() const { return after - before; }

        std::uint64_t seed = 0;
        /// The task's id. Empty for a seed.
        QString task = {};
        /// The mean returns of its rollouts.
        double before = 0.0;
        double after = 0.0;
    };

    /// Unknown means that the verdict depends on episodes which have no score. Regraded means that both runs
    /// have the same actions, so that only the grader can differ.
    enum class Verdict { TooFew, Same, Unclear, Unknown, Better, Worse, Regraded };

    static RunComparison of(const EvalRun &before, const EvalRun &after);

    /// "Better: the mean return rose by 1.20 (95%: 0.90 to 1.50)."
    QString verdictText() const;
    /// "Over 100 seeds: 60 better, 10 worse, 30 the same."
    QString tally() const;
    /// The few pairs that are listed with the verdict.
    std::span<const Pair> mostChanged() const;
    /// "Fixed: t1, t7. Regressed: t3." Empty if there are none, or the runs are of seeds.
    QString fixedAndRegressedText() const;
    Json toJson() const;

    Verdict verdict = Verdict::TooFew;
    /// The seeds that count in both, the largest change first.
    std::vector<Pair> pairs = {};
    Estimate difference = {};
    /// The number of seeds that both runs should play, but that one or both have no score for.
    qint64 missing = 0;
    /// "task" or "seed".
    QString unit = "seed";
    /// The ids of the tasks that most rollouts solve only now, and only before.
    QStringList fixed = {};
    QStringList regressed = {};
    qint64 better = 0;
    qint64 worse = 0;
    QStringList warnings = {};
};

} // namespace es
