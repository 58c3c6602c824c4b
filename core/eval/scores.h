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

    double value = noNumber;
    double standardError = noNumber;
    double low = noNumber;
    double high = noNumber;
};

struct Scores
{
    static Scores of(const EvalRun &run);
    Json toJson() const;

    /// Of the episodes that are scored: all but the errors.
    std::vector<double> returns = {};
    Estimate meanReturn = {};
    double meanLength = noNumber;
    /// Of all episodes, so that an error is no way out of a loss.
    Estimate success = {};
    SuccessRule successRule = {};

    qint64 episodes = 0;
    qint64 errors = 0;
    qint64 cutOff = 0;
    qint64 truncated = 0;
    qint64 stopped = 0;
    qint64 steps = 0;
    qint64 unusable = 0;
    Tokens tokens = {};
    bool isComplete = false;
};

/// Null for noNumber.
Json numberOrNull(double number);

} // namespace es
