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

/// Recognises a list of numbers, or a map of such lists.
bool looksLikeVector(const ObservedField &field);

/// One curve for each list of a map, or one for all the numbers in any other value.
std::vector<Curve> curvesOf(const ObservedField &field, qsizetype buckets);

/// The paths of the first numbers near the top level of a turn, except its reward: those worth plotting.
std::vector<FieldPath> numberPathsOf(const Turn &turn);

} // namespace es
