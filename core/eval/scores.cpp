#include "scores.h"

#include <unordered_set>

namespace es {

namespace {

/// True if the final rewards are 0 and 1, or if those that are not 1 are losses below 0.
bool endsInWinOrLoss(const EvalRun &run)
{
    qint64 wins = 0;
    qint64 zeros = 0;
    qint64 penalties = 0;
    for (const Outcome &outcome : run.outcomes()) {
        const double reward = outcome.finalReward;
        if (!outcome.isScored() || outcome.end == Outcome::End::CutOff || std::isnan(reward))
            continue;
        // Where each step pays 1, as for staying alive, the last one says nothing.
        if (reward > 0 && (reward != 1 || (outcome.steps > 1 && outcome.total == outcome.steps)))
            return false;
        ++(reward > 0 ? wins : reward == 0 ? zeros : penalties);
    }
    return wins > 0 || (zeros > 0 && penalties == 0);
}

double failureReturnOf(const EvalRun &run)
{
    double worst = noNumber;
    for (const Outcome &outcome : run.outcomes())
        worst = outcome.isScored() ? std::fmin(worst, outcome.total) : worst;
    const auto &range = run.header().rewards.range;
    return range && !std::isnan(worst) ? std::min(worst, range->first) : worst;
}

} // namespace

std::optional<SuccessRule> successRuleOf(const EvalRun &run)
{
    using enum SuccessRule::Basis;
    const RewardRules &declared = run.header().rewards;
    if (run.settings().success)
        return run.settings().success;
    if (declared.successReward || declared.successReturn)
        return declared.successReward ? SuccessRule{FinalReward, *declared.successReward}
                                      : SuccessRule{Return, declared.successReturn.value_or(0)};
    const std::deque<Outcome> &all = run.outcomes();
    const auto has = [&](Outcome::Signal signal) {
        return std::ranges::count(all, signal, &Outcome::signal) > 0;
    };
    // An episode from before signals were stored would count as lost.
    if (std::ranges::none_of(all, [](const Outcome &each) { return each.isScored() && each.mark == 0; })) {
        if (has(Outcome::Signal::Goal))
            return SuccessRule{Goal};
        if (has(Outcome::Signal::Flag) && !has(Outcome::Signal::UnsoundFlag))
            return SuccessRule{Flag};
    }
    return endsInWinOrLoss(run) ? std::optional(SuccessRule()) : std::nullopt;
}

Json numberOrNull(double number)
{
    return std::isfinite(number) ? Json(number) : Json();
}

Scores Scores::of(const EvalRun &run)
{
    Scores scores{.failureReturn = failureReturnOf(run),
                  .successRule = successRuleOf(run),
                  .tokens = run.tokens(),
                  .isComplete = run.isComplete()};
    qint64 successes = 0;
    qint64 scored = 0;
    qint64 scoredSteps = 0;
    std::unordered_set<std::uint64_t> marks;
    run.forEachOutcome([&](const Outcome &outcome) {
        ++scores.episodes;
        scores.errors += outcome.end == Outcome::End::Error ? 1 : 0;
        scores.policyFailures += outcome.isPolicyFailure ? 1 : 0;
        scores.unscored += outcome.isFinished() && outcome.isUnscored ? 1 : 0;
        scores.outOfRange += std::isnan(outcome.outOfRange) ? 0 : 1;
        scores.cutOff += outcome.end == Outcome::End::CutOff ? 1 : 0;
        scores.truncated += outcome.isTruncated ? 1 : 0;
        scores.stopped += outcome.end == Outcome::End::Stopped ? 1 : 0;
        scores.steps += outcome.steps;
        scores.invalid += outcome.invalid;
        successes += outcome.isSuccess(scores.successRule) ? 1 : 0;
        scored += outcome.isScored() ? 1 : 0;
        scoredSteps += outcome.isScored() ? outcome.steps : 0;
        if (const double counted = scores.returnOf(outcome); !std::isnan(counted)) {
            scores.returns.push_back(counted);
            marks.insert(outcome.mark);
        }
    });
    scores.meanReturn = Estimate::ofMean(scores.returns);
    if (scores.successRule)
        scores.success = Estimate::ofShare(successes, scores.episodes - scores.unscored);
    if (run.settings().isByTask())
        scores.tasks = TaskScores::of(run, scores);
    // The rollouts of a task are not independent, so the task is the unit.
    if (run.settings().rollouts > 1) {
        scores.meanReturn = meanReturnOf(scores.tasks.all);
        scores.success = scores.successRule ? passAt(1, scores.tasks.all) : Estimate();
    }
    if (scored > 0)
        scores.meanLength = static_cast<double>(scoredSteps) / static_cast<double>(scored);
    if (!marks.contains(0))
        scores.distinct = std::ssize(marks);
    // Copies of one episode are a sample of one.
    if (scores.distinct == 1) {
        scores.meanReturn = {scores.meanReturn.value};
        scores.success = {scores.success.value};
        scores.tasks.passAtK = {scores.tasks.passAtK.value};
    }
    return scores;
}

double Scores::returnOf(const Outcome &outcome) const
{
    if (outcome.isPolicyFailure && !std::isnan(failureReturn))
        return std::fmin(outcome.total, failureReturn);
    return outcome.isScored() ? outcome.total : noNumber;
}

Json Scores::toJson() const
{
    const Estimate &passAtK = tasks.rollouts > 1 ? tasks.passAtK : success;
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
            {"success_by", successRule ? Json(successRule->basisName()) : Json()},
            {"success_threshold",
             successRule && successRule->hasThreshold() ? Json(successRule->threshold) : Json()},
            {"tasks", tasks.all.empty() ? episodes : std::ssize(tasks.all)},
            {"pass_at_1", numberOrNull(success.value)},
            {"pass_at_k", numberOrNull(passAtK.value)},
            {"pass_at_k_ci95_low", numberOrNull(passAtK.low)},
            {"pass_at_k_ci95_high", numberOrNull(passAtK.high)},
            {"signal_share", numberOrNull(tasks.signalShare)},
            {"error_rate", numberOrNull(Estimate::ofShare(errors, episodes).value)},
            {"episodes", episodes},
            {"distinct", distinct ? Json(*distinct) : Json()},
            {"errors", errors},
            {"policy_failures", policyFailures},
            {"unscored", unscored},
            {"out_of_range", outOfRange},
            {"cut_off", cutOff},
            {"truncated", truncated},
            {"stopped", stopped},
            {"steps", steps},
            {"unusable_answers", invalid},
            {"input_tokens", tokens.input},
            {"output_tokens", tokens.output},
            {"complete", isComplete}};
}

} // namespace es
