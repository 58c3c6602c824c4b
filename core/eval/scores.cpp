#include "scores.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

namespace es {

namespace {

constexpr double upperQuantile = 0.975;

} // namespace

Json numberOrNull(double number)
{
    return std::isfinite(number) ? Json(number) : Json();
}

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
    if (trials == 0)
        return {};
    const auto count = static_cast<double>(trials);
    const double share = static_cast<double>(hits) / count;
    const double z = gsl_cdf_ugaussian_Pinv(upperQuantile);
    const double weight = z * z / count;
    const double variance = share * (1 - share) / count;
    const double centre = (share + weight / 2) / (1 + weight);
    const double reach = z * std::sqrt(variance + weight / (4 * count)) / (1 + weight);
    return {share, std::sqrt(variance), hits == 0 ? 0.0 : centre - reach,
            hits == trials ? 1.0 : centre + reach};
}

Scores Scores::of(const EvalRun &run)
{
    Scores scores{
        .successRule = run.settings().success, .tokens = run.tokens(), .isComplete = run.isComplete()};
    qint64 successes = 0;
    qint64 scoredSteps = 0;
    run.forEachOutcome([&](const Outcome &outcome) {
        ++scores.episodes;
        scores.errors += outcome.end == Outcome::End::Error ? 1 : 0;
        scores.cutOff += outcome.end == Outcome::End::CutOff ? 1 : 0;
        scores.truncated += outcome.isTruncated ? 1 : 0;
        scores.stopped += outcome.end == Outcome::End::Stopped ? 1 : 0;
        scores.steps += outcome.steps;
        scores.unusable += outcome.unusable;
        successes += outcome.isSuccess(scores.successRule) ? 1 : 0;
        if (outcome.isScored()) {
            scores.returns.push_back(outcome.total);
            scoredSteps += outcome.steps;
        }
    });
    scores.meanReturn = Estimate::ofMean(scores.returns);
    scores.success = Estimate::ofShare(successes, scores.episodes);
    if (!scores.returns.empty())
        scores.meanLength = static_cast<double>(scoredSteps) / static_cast<double>(scores.returns.size());
    return scores;
}

Json Scores::toJson() const
{
    return {{"mean_return", numberOrNull(meanReturn.value)},
            {"stderr", numberOrNull(meanReturn.standardError)},
            {"ci95_low", numberOrNull(meanReturn.low)},
            {"ci95_high", numberOrNull(meanReturn.high)},
            {"min_return", returns.empty() ? Json() : Json(std::ranges::min(returns))},
            {"max_return", returns.empty() ? Json() : Json(std::ranges::max(returns))},
            {"mean_length", numberOrNull(meanLength)},
            {"success_rate", numberOrNull(success.value)},
            {"success_ci95_low", numberOrNull(success.low)},
            {"success_ci95_high", numberOrNull(success.high)},
            {"success_threshold", successRule.threshold},
            {"error_rate", numberOrNull(Estimate::ofShare(errors, episodes).value)},
            {"episodes", episodes},
            {"errors", errors},
            {"cut_off", cutOff},
            {"truncated", truncated},
            {"stopped", stopped},
            {"steps", steps},
            {"unusable_answers", unusable},
            {"input_tokens", tokens.input},
            {"output_tokens", tokens.output},
            {"complete", isComplete}};
}

} // namespace es
