#pragma once

#include "scores.h"

#include <QList>

namespace es {

/// The returns of a run, and of an earlier one, counted in the same bins.
struct ReturnBins
{
    struct Series
    {
        /// One count for each bin, or none for a run without returns.
        QList<double> counts = {};
        Estimate mean = {};
    };

    /// Either list may be empty.
    static ReturnBins of(const std::vector<double> &returns, const std::vector<double> &earlier);

    QList<double> centres = {};
    double step = 1;
    double least = 0;
    double most = 0;
    Series now = {};
    Series before = {};
};

} // namespace es
