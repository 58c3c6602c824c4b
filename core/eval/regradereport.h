#pragma once

#include "scores.h"

namespace es {

/// "correctness 1 → 0": the parts of the reward that moved between two outcomes. Empty if none moved.
QString movedPartText(const Outcome &before, const Outcome &after);

/// What a regrade has changed, episode by episode.
struct RegradeReport
{
    struct Change
    {
        qint64 episode = 0;
        double before = noNumber;
        double after = noNumber;
        bool wasSolved = false;
        bool isSolved = false;
    };

    static RegradeReport of(const EvalRun &original, const EvalRun &regraded);

    /// "Regraded 1920 episodes, and 37 changed. 30 went from solved to not solved."
    QString summary() const;

    qint64 episodes = 0;
    /// The episodes whose return or verdict has changed. Those with another verdict come first.
    std::vector<Change> changes = {};
    qint64 nowSolved = 0;
    qint64 noLongerSolved = 0;
    qint64 diverged = 0;
    qint64 newErrors = 0;
};

} // namespace es
