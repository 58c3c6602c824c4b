#include "returnbins.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace es {
namespace {

constexpr double mostBins = 40;

/// The smallest gap between two returns, as far as the first few tell.
double grainOf(const std::vector<double> &values)
{
    constexpr std::size_t sampled = 2000;
    const std::set<double> distinct(values.begin(),
                                    values.begin() + std::min<std::ptrdiff_t>(sampled, std::ssize(values)));
    double grain = 0;
    for (auto value = distinct.begin(); value != distinct.end() && std::next(value) != distinct.end();
         ++value)
        grain = grain == 0 ? *std::next(value) - *value : std::min(grain, *std::next(value) - *value);
    return grain;
}

} // namespace

ReturnBins ReturnBins::of(const std::vector<double> &returns, const std::vector<double> &earlier)
{
    std::vector<double> all = returns;
    all.insert(all.end(), earlier.begin(), earlier.end());
    const auto [least, most] =
        all.empty() ? std::ranges::minmax_result<double>{0, 0} : std::ranges::minmax(all);
    const double range = most / 2 - least / 2;
    // A whole number of the steps that returns come in, or some bins would catch more of them than others.
    const double gap = std::max(grainOf(all), range / 1e6);
    // A few far-apart returns, such as a win and a loss, get slim bars.
    const double grain = range == 0 ? 0 : gap / std::ceil(gap / range * 5);
    const double bins = std::clamp(2 * std::sqrt(static_cast<double>(all.size())), 10.0, mostBins);
    const double step =
        range == 0 ? std::max(std::abs(most), 1.0) / 10 : grain * std::ceil(range / bins * 2 / grain);
    // What the last bin would reach beyond the returns is shared with the first.
    const double spare = range == 0 ? 0 : step - std::fmod(2 * range + grain / 2, step);
    const double start = least - (range == 0 ? step / 2 : grain * (std::floor(spare / grain / 2) + 0.5));
    const auto binOf = [&](double value) { return static_cast<qsizetype>(value / step - start / step); };

    QList<double> centres(all.empty() ? 0 : binOf(most) + 1);
    for (qsizetype bin = 0; bin < centres.size(); ++bin)
        centres[bin] = start + (static_cast<double>(bin) + 0.5) * step;
    const auto seriesOf = [&](const std::vector<double> &run) {
        Series series{QList<double>(run.empty() ? 0 : centres.size()), Estimate::ofMean(run)};
        for (const double value : run)
            ++series.counts[std::clamp<qsizetype>(binOf(value), 0, centres.size() - 1)];
        return series;
    };
    return {centres, step, least, most, seriesOf(returns), seriesOf(earlier)};
}

} // namespace es
