#pragma once

#include "core/episode/linescanner.h"

#include <vector>

namespace es {

/// A value with its 95% interval. A member is noNumber if there are too few episodes to compute it.
struct Estimate
{
    /// Uses Student's t interval.
    static Estimate ofMean(const std::vector<double> &values);
    /// Uses Wilson's interval, which unlike the normal approximation is not empty at 0 and 1.
    static Estimate ofShare(qint64 hits, qint64 trials);
    /// The mean of values from 0 to 1. Uses Wilson's interval if they are all alike or all 0 or 1, and else
    /// Student's t interval, cut to that range.
    static Estimate ofShares(const std::vector<double> &shares);

    bool hasInterval() const { return !std::isnan(low); }

    double value = noNumber;
    double standardError = noNumber;
    double low = noNumber;
    double high = noNumber;
};

} // namespace es
