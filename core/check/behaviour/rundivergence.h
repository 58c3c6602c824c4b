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

/// Returns the first `most` divergences. Besides the usual ids and times, it ignores values shaped like
/// random ids, measured durations in texts, and episode counts. A run that ended early without a fault is
/// compared as far as it goes.
std::vector<RunDivergence> divergences(const Run &one, const Run &other, const QStringList &ignored,
                                       std::size_t most);

/// For runs without divergences(): counts the turns that differ at all, and lists those where plain numbers
/// in a text differ. These numbers were ignored as ids and times, but may be randomness.
struct MaskedTurns
{
    int differing = 0;
    std::vector<RunDivergence> doubtful = {};
};
void addMaskedTurns(MaskedTurns &masked, const Run &one, const Run &other, const QStringList &ignored);

} // namespace es
