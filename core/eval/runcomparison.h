#pragma once

#include "scores.h"

#include <span>

namespace es {

/// Compares two runs episode by episode. Pairing by seed cancels the randomness that both share.
struct RunComparison
{
    struct Pair
    {
        double change() const { return after - before; }

        std::uint64_t seed = 0;
        double before = 0.0;
        double after = 0.0;
    };

    /// Unknown means that the verdict depends on episodes which have no score.
    enum class Verdict { TooFew, Same, Unclear, Unknown, Better, Worse };

    static RunComparison of(const EvalRun &before, const EvalRun &after);

    /// "Better: the mean return rose by 1.20 (95%: 0.90 to 1.50)."
    QString verdictText() const;
    /// "Over 100 seeds: 60 better, 10 worse, 30 the same."
    QString tally() const;
    /// The few pairs that are listed with the verdict.
    std::span<const Pair> mostChanged() const;
    Json toJson() const;

    Verdict verdict = Verdict::TooFew;
    /// The seeds that count in both, the largest change first.
    std::vector<Pair> pairs = {};
    Estimate difference = {};
    /// The number of seeds that both runs should play, but that one or both have no score for.
    qint64 missing = 0;
    qint64 better = 0;
    qint64 worse = 0;
    QStringList warnings = {};
};

} // namespace es
