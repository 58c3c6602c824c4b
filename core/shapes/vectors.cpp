#include "vectors.h"

#include <cmath>

namespace es {
namespace {

void collectNumbers(const Json &value, std::vector<double> &numbers)
{
    if (const std::optional<double> number = numberOf(value))
        numbers.push_back(*number);
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item)
        collectNumbers(*item, numbers);
}

Curve curveOf(const Json &value, const std::string &name, qsizetype buckets)
{
    std::vector<double> numbers;
    collectNumbers(value, numbers);
    Curve curve = thinned(numbers, buckets);
    curve.name = toQString(name);
    return curve;
}

void collectNumberPaths(const Json &value, const FieldPath &path, int depth, std::vector<FieldPath> &paths)
{
    constexpr std::size_t most = 40;
    constexpr std::size_t shortList = 4;
    if (numberOf(value) && !value.is_boolean() && path != "/reward")
        paths.push_back(path);
    if (depth == 0 || !(value.is_object() || (value.is_array() && value.size() <= shortList)))
        return;
    for (const auto &entry : value.items()) {
        if (paths.size() >= most)
            return;
        collectNumberPaths(entry.value(), childPath(path, entry.key()), depth - 1, paths);
    }
}

constexpr std::size_t mostCurves = 12;

} // namespace

Curve thinned(std::span<const double> values, qsizetype buckets)
{
    const qsizetype count = std::ssize(values);
    const qsizetype stride = count <= 2 * buckets ? 1 : (count + buckets - 1) / buckets;
    Curve curve;
    const auto keep = [&](qsizetype index) {
        curve.x.append(static_cast<double>(index));
        // The span of an axis must not overflow.
        curve.y.append(std::clamp(values[index], -1e100, 1e100));
    };
    for (qsizetype start = 0; start < count; start += stride) {
        qsizetype lowest = start;
        qsizetype highest = start;
        for (qsizetype index = start + 1; index < std::min(count, start + stride); ++index) {
            lowest = values[index] < values[lowest] || std::isnan(values[lowest]) ? index : lowest;
            highest = values[index] > values[highest] || std::isnan(values[highest]) ? index : highest;
        }
        if (std::isnan(values[lowest]))
            continue;
        keep(std::min(lowest, highest));
        if (lowest != highest)
            keep(std::max(lowest, highest));
    }
    return curve;
}

bool looksLikeVector(const ObservedField &field)
{
    static const QRegularExpression notQuantities(
        "legal|valid|mask|shape|token|ids?$|players|actions|range|bounds|limits");
    constexpr std::size_t shortest = 4;
    const Json &value = field.value;
    if (field.isNamed(notQuantities))
        return false;
    const auto holdsQuantities = [](const auto &entry) {
        return isNumberList(entry.second) && !toQString(entry.first).contains(notQuantities);
    };
    // Two numbers under each name are the ends of ranges, or places.
    if (value.is_object())
        return value.size() > 1
               && !std::ranges::all_of(value, [](const Json &list) { return list.size() == 2; })
               && value.size() <= mostCurves
               && std::ranges::all_of(value.get_ref<const Json::object_t &>(), holdsQuantities);
    return isNumberList(value)
           && (value.size() >= shortest || (value.size() > 1 && value.front().is_number_float()));
}

std::vector<Curve> curvesOf(const ObservedField &field, qsizetype buckets)
{
    std::vector<Curve> curves;
    for (auto entry = field.value.begin();
         field.value.is_object() && entry != field.value.end() && curves.size() < mostCurves; ++entry) {
        if (isNumberList(*entry))
            curves.push_back(curveOf(*entry, entry.key(), buckets));
    }
    if (curves.empty())
        curves.push_back(curveOf(field.value, field.name, buckets));
    return curves;
}

std::vector<FieldPath> numberPathsOf(const Turn &turn)
{
    std::vector<FieldPath> paths;
    collectNumberPaths(*turn.result, {}, 3, paths);
    collectNumberPaths(*turn.state, "/state", 2, paths);
    return paths;
}

} // namespace es
