#pragma once

#include "evalrun.h"

namespace es {

/// A value with its 95% interval. What cannot be told from so few episodes is noNumber.
struct Estimate
{
    /// With Student's t.
    static Estimate ofMean(const std::vector<double> &values);
    /// With Wilson's interval, which unlike the usual one is not empty at 0 and 1.
    static Estimate ofShare(qint64 hits, qint64 trials);

    bool hasInterval() const { return !std::isnan(low); }

    double value = noNumber;
    double standardError = noNumber;
    double low = noNumber;
    double high = noNumber;
};

struct Scores
{
    static Scores of(const EvalRun &run);
    Json toJson() const;

    /// What the episode counts as in the mean, or noNumber if it is left out.
    double returnOf(const Outcome &outcome) const;

    /// Of the episodes that count: those that are scored, and the policy's failures.
    std::vector<double> returns = {};
    /// The most that a policy's failure counts as. noNumber while no episode is scored.
    double failureReturn = noNumber;
    Estimate meanReturn = {};
    double meanLength = noNumber;
    /// Of all episodes but the unscored, so that an error is no way out of a loss.
    Estimate success = {};
    /// Nothing if there is no sound one, and then there is no rate either.
    std::optional<SuccessRule> successRule = {};
    /// How many of the episodes that count differ. Nothing for a run that did not note it.
    std::optional<qint64> distinct = {};

    qint64 episodes = 0;
    qint64 errors = 0;
    /// Those of the errors that are the policy's own.
    qint64 policyFailures = 0;
    qint64 unscored = 0;
    qint64 outOfRange = 0;
    qint64 cutOff = 0;
    qint64 truncated = 0;
    qint64 stopped = 0;
    qint64 steps = 0;
    qint64 invalid = 0;
    Tokens tokens = {};
    bool isComplete = false;
};

/// Null for noNumber.
Json numberOrNull(double number);

} // namespace es
