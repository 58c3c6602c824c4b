#pragma once

#include "core/check/run.h"

#include "core/episode/compare.h"

namespace es {

/// Where two runs of one script differ.
struct RunDivergence
{
    /// "At step 2, observation.stones is 4 in one process, and 7 in another."
    QString summary(const QString &one, const QString &other) const;
    bool isSame(const RunDivergence &other) const;

    qint64 step = 0;
    Difference difference;
};

/// The first `most`. Beyond the usual ids and times, it leaves aside random ids by their shape, measured
/// durations in texts, and counts of episodes. A run that was cut short by no fault is compared as far as it
/// goes.
std::vector<RunDivergence> divergences(const Run &one, const Run &other, const QStringList &ignored,
                                       std::size_t most);

/// For runs without variations(): the turns that differ at all, and of those each that has other plain
/// numbers in a text. Those were taken for ids and times, and may just as well be chance.
struct MaskedTurns
{
    int differing = 0;
    std::vector<RunDivergence> doubtful = {};
};
void addMaskedTurns(MaskedTurns &masked, const Run &one, const Run &other, const QStringList &ignored);

} // namespace es
