#include "estimate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include <algorithm>

namespace es {
namespace {

constexpr double upperQuantile = 0.975;

Estimate wilsonEstimate(double share, double count)
{
    const double z = gsl_cdf_ugaussian_Pinv(upperQuantile);
    const double weight = z * z / count;
    const double variance = share * (1 - share) / count;
    const double centre = (share + weight / 2) / (1 + weight);
    const double reach = z * std::sqrt(variance + weight / (4 * count)) / (1 + weight);
    return {share, std::sqrt(variance), share == 0 ? 0.0 : centre - reach, share == 1 ? 1.0 : centre + reach};
}

} // namespace

Estimate Estimate::ofMean(const std::vector<double> &values)
{
    if (values.size() < 2)
        return {values.empty() ? noNumber : values.front()};
    const auto count = static_cast<double>(values.size());
    const double mean = gsl_stats_mean(values.data(), 1, values.size());
    const double error = gsl_stats_sd_m(values.data(), 1, values.size(), mean) / std::sqrt(count);
    const double reach = gsl_cdf_tdist_Pinv(upperQuantile, count - 1) * error;
    return {mean, error, mean - reach, mean + reach};
}

Estimate Estimate::ofShare(qint64 hits, qint64 trials)
{
    const auto count = static_cast<double>(trials);
    return trials == 0 ? Estimate() : wilsonEstimate(static_cast<double>(hits) / count, count);
}

Estimate Estimate::ofShares(const std::vector<double> &shares)
{
    if (shares.empty())
        return {};
    const qint64 count = std::ssize(shares);
    if (const qint64 ones = std::ranges::count(shares, 1.0); ones + std::ranges::count(shares, 0.0) == count)
        return ofShare(ones, count);
    if (std::ranges::count(shares, shares.front()) == count)
        return wilsonEstimate(shares.front(), static_cast<double>(count));
    const Estimate mean = ofMean(shares);
    return {mean.value, mean.standardError, std::max(mean.low, 0.0), std::min(mean.high, 1.0)};
}

} // namespace es
