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

/// Plays scripts again in two circumstances and finds where they differ, for the checks of determinism and
/// isolation. What one of those learns changes how the next compares.
struct Repeater
{
    static constexpr qint64 longestScript = 40;

    explicit Repeater(Evidence &seen);

    /// They have the most to show.
    std::vector<const Run *> longest(std::size_t most) const;
    std::vector<Script> scripts(std::size_t most, qint64 steps) const;

    Circumstance fresh(EnvUnderTest::Copy copy = EnvUnderTest::Copy::Main) const;
    Circumstance after(Script earlier) const;
    /// The other session resets after ours, and steps before each of our steps.
    Circumstance beside(Script other) const;

    std::optional<DivergentRuns> firstDivergence(Run one, Run other) const;
    /// Where chance plays a part, a difference counts only if it comes out the same each time.
    std::optional<DivergentRuns> compare(const Script &script, const Circumstance &first,
                                         const Circumstance &second) const;
    DivergentRuns shrunk(DivergentRuns found, const Circumstance &first, const Circumstance &second) const;
    /// compare(), and then shrunk().
    std::optional<DivergentRuns> shortestDivergence(const Script &script, const Circumstance &first,
                                                    const Circumstance &second) const;

    /// For a check of isolation that has found no difference. `limit` says what it could not see.
    void clear(Check check, const QString &limit = {}) const;
    void report(Check check, DivergentRuns found, const QString &one, const QString &other,
                const QString &fix, const QString &place, const QString &details = {}) const;

    Evidence &evidence;
    const QStringList ignored;
    /// The runs that took a step and did not hang.
    std::vector<const Run *> played;
    bool isNoisy;
    /// An episode depends on those before it.
    bool isCarriedOver = false;
};

} // namespace es
