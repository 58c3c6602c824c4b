#pragma once

#include "core/check/evidence.h"
#include "rundivergence.h"

namespace es {

/// One way to play a script: on a new session, after another episode, beside another session.
using Circumstance = std::function<Run(const Script &)>;

struct DivergentRuns
{
    Run one;
    Run other;
    RunDivergence divergence;
};

/// Replays scripts in two circumstances and finds where they diverge, for the determinism and isolation
/// checks. What one check learns changes how the next one compares.
struct Repeater
{
    static constexpr qint64 longestScript = 40;

    explicit Repeater(Evidence &seen);

    /// Returns up to `most` of the longest runs, which are the most likely to show a fault.
    std::vector<const Run *> longest(std::size_t most) const;
    std::vector<Script> scripts(std::size_t most, qint64 steps) const;

    Circumstance fresh(EnvUnderTest::Copy copy = EnvUnderTest::Copy::Main) const;
    Circumstance after(Script earlier) const;
    /// The other session resets after ours, and steps before each of our steps.
    Circumstance beside(Script other) const;

    std::optional<DivergentRuns> firstDivergence(Run one, Run other) const;
    /// If the environment has randomness, a divergence counts only if it is the same on every repeat.
    std::optional<DivergentRuns> compare(const Script &script, const Circumstance &first,
                                         const Circumstance &second) const;
    DivergentRuns shrunk(DivergentRuns found, const Circumstance &first, const Circumstance &second) const;
    /// Finds a divergence with compare() and minimises it with shrunk().
    std::optional<DivergentRuns> shortestDivergence(const Script &script, const Circumstance &first,
                                                    const Circumstance &second) const;

    /// Records that an isolation check found no divergence. `limit` says what the check could not see.
    void clear(Check check, const QString &limit = {}) const;
    void report(Check check, DivergentRuns found, const QString &one, const QString &other,
                const QString &fix, const QString &place, const QString &details = {}) const;
    void reportLeftInProcess(const DivergentRuns &found, const QString &one, const QString &other);

    Evidence &evidence;
    const QStringList ignored;
    /// The runs that took a step and did not hang.
    std::vector<const Run *> played;
    bool isNoisy;
    /// An episode depends on those before it.
    bool isCarriedOver = false;
};

} // namespace es
