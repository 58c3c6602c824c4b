#pragma once

#include "field.h"

#include <span>

namespace es {

struct Curve
{
    QString name = {};
    QList<double> x = {};
    QList<double> y = {};
};

/// `values` against their indices. Of more than `2 * buckets`, only each bucket's lowest and highest are
/// kept, which looks the same on a plot of that width. NaN is left out.
Curve thinned(std::span<const double> values, qsizetype buckets);

/// A list of numbers, or a map of such lists.
bool looksLikeVector(const ObservedField &field);

/// One curve for each list of a map, or one for all the numbers in any other value.
std::vector<Curve> curvesOf(const ObservedField &field, qsizetype buckets);

/// The first numbers near the top of a turn, apart from its reward: those worth following from step to step.
std::vector<FieldPath> numberPathsOf(const Turn &turn);

} // namespace es
