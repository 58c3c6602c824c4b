#include "runcomparison.h"

#include "fingerprint.h"
#include "runreport.h"

#include "core/base/text.h"

#include <set>

namespace es {

namespace {

QStringList differencesBetween(const RunHeader &before, const RunHeader &after)
{
    QStringList warnings;
    if (const QString change = environmentChange(before, after); !change.isEmpty())
        warnings.append(change);
    const Json first = before.settings.toParameters();
    const Json second = after.settings.toParameters();
    for (const QString &key : before.settings.differencesInPlay(after.settings)) {
        const Json &one = member(first, key.toStdString());
        const Json &other = member(second, key.toStdString());
        // The policy is what is being compared, and only a model has a temperature.
        if (key == "policy" || key == "model" || key == "seed"
            || ((one.is_null() || other.is_null()) && key != "query"))
            continue;
        warnings.append(key == "prompt"
                            ? "The prompts differ."
                            : compose("The settings differ: %1 was %2, and is %3.", key,
                                      shortened(jsonText(one), 80), shortened(jsonText(other), 80)));
    }
    return warnings;
}

/// The lowest and the highest return that an episode without a score may have had.
std::pair<double, double> boundsOf(const EvalRun &before, const EvalRun &after)
{
    std::pair bounds(noNumber, noNumber);
    const auto widen = [&](double least, double most) {
        bounds = {std::fmin(bounds.first, least), std::fmax(bounds.second, most)};
    };
    for (const EvalRun *run : {&before, &after}) {
        if (const auto &range = run->header().rewards.range)
            widen(range->first, range->second);
        for (const Outcome &outcome : run->outcomes()) {
            if (outcome.isScored() || outcome.isPolicyFailure)
                widen(outcome.total, outcome.total);
        }
    }
    return bounds;
}

/// `leastChanges` and `mostChanges` also have the missing seeds, at their worst and at their best.
RunComparison::Verdict verdictOf(const RunComparison &comparison, const std::vector<double> &leastChanges,
                                 const std::vector<double> &mostChanges)
{
    using enum RunComparison::Verdict;
    const Estimate &difference = comparison.difference;
    if (comparison.better + comparison.worse == 0 && comparison.pairs.size() > 1)
        return comparison.missing > 0 ? Unknown : Same;
    if (!difference.hasInterval())
        return TooFew;
    if (difference.low > 0)
        return Estimate::ofMean(leastChanges).low > 0 ? Better : Unknown;
    if (difference.high < 0)
        return Estimate::ofMean(mostChanges).high < 0 ? Worse : Unknown;
    return Unclear;
}

} // namespace

RunComparison RunComparison::of(const EvalRun &before, const EvalRun &after)
{
    RunComparison comparison{.warnings = differencesBetween(before.header(), after.header())};
    const auto [worst, best] = boundsOf(before, after);
    // One scale for both, or a policy would gain by failing wherever it would have scored lowest.
    const Scores scale{.failureReturn = worst};
    const auto returnOf = [&](const Outcome *outcome) {
        return outcome ? scale.returnOf(*outcome) : noNumber;
    };
    std::vector<double> changes;
    std::vector<double> leastChanges;
    std::vector<double> mostChanges;
    std::set<std::pair<std::uint64_t, std::uint64_t>> marks;
    auto alone = std::ssize(before.outcomes()) + std::ssize(after.outcomes());
    for (qint64 episode = 0; episode < after.settings().episodes; ++episode) {
        const std::uint64_t seed = after.settings().seedOf(episode);
        if (std::cmp_greater_equal(seed - before.settings().seed, before.settings().episodes))
            continue;
        const Outcome *first = before.findBySeed(seed);
        const Outcome *second = after.find(episode);
        alone -= (first ? 1 : 0) + (second ? 1 : 0);
        const Pair pair{seed, returnOf(first), returnOf(second)};
        // Of a number and noNumber, these give the number.
        leastChanges.push_back((std::isnan(pair.after) ? worst : pair.after) - std::fmin(pair.before, best));
        mostChanges.push_back(std::fmin(pair.after, best) - (std::isnan(pair.before) ? worst : pair.before));
        if (!first || !second || std::isnan(pair.change()))
            continue;
        comparison.pairs.push_back(pair);
        changes.push_back(pair.change());
        if (marks.size() < 2)
            marks.emplace(first->mark, second->mark);
        comparison.better += pair.change() > 0 ? 1 : 0;
        comparison.worse += pair.change() < 0 ? 1 : 0;
    }
    comparison.difference = Estimate::ofMean(changes);
    if (marks.size() == 1 && marks.begin()->first != 0 && marks.begin()->second != 0)
        comparison.difference = {comparison.difference.value};
    comparison.missing = std::ssize(leastChanges) - std::ssize(changes);
    comparison.verdict = verdictOf(comparison, leastChanges, mostChanges);
    std::ranges::stable_sort(comparison.pairs, {}, [](const Pair &pair) { return -std::abs(pair.change()); });

    if (alone > 0)
        comparison.warnings.append(compose("Left out: %1 that only one run played.", counted(alone, "seed")));
    if (comparison.missing > 0)
        comparison.warnings.append(compose("Left out: %1 that one run or both have no score for.",
                                           counted(comparison.missing, "seed")));
    for (const EvalRun *run : {&before, &after})
        comparison.warnings += run->header().warnings;
    comparison.warnings.removeDuplicates();
    return comparison;
}

QString RunComparison::verdictText() const
{
    if (pairs.empty())
        return "The runs have no scored seed in common.";
    const QString change = scoreText(difference.value);
    const QString size = scoreText(std::abs(difference.value));
    const QString interval = intervalText(difference);
    switch (verdict) {
    case Verdict::TooFew:
        return compose("One %1 is too few to tell. Its return changed by %2.",
                       pairs.size() == 1 ? "seed" : "distinct episode", change);
    case Verdict::Same:
        return "No difference: every seed gave the same return.";
    case Verdict::Unknown:
        return compose(
            "Not known: the mean return changed by %1, but %2 without a score could overturn that.", change,
            counted(missing, "seed"));
    case Verdict::Better:
        return compose("Better: the mean return rose by %1 (%2).", size, interval);
    case Verdict::Worse:
        return compose("Worse: the mean return fell by %1 (%2).", size, interval);
    case Verdict::Unclear:
        break;
    }
    return compose("No clear difference: the mean return changed by %1 (%2).", change, interval);
}

QString RunComparison::tally() const
{
    return compose("Over %1: %2 better, %3 worse, %4 the same.", counted(std::ssize(pairs), "seed"), better,
                   worse, std::ssize(pairs) - better - worse);
}

std::span<const RunComparison::Pair> RunComparison::mostChanged() const
{
    constexpr std::size_t most = 10;
    return std::span(pairs).first(std::min<std::size_t>(most, better + worse));
}

Json RunComparison::toJson() const
{
    Json changed = Json::array();
    for (const Pair &pair : mostChanged())
        changed.push_back({{"seed", pair.seed}, {"before", pair.before}, {"after", pair.after}});
    constexpr std::array verdicts{"too_few", "same", "unclear", "unknown", "better", "worse"};
    return {{"verdict", verdicts.at(static_cast<std::size_t>(verdict))},
            {"mean_difference", numberOrNull(difference.value)},
            {"stderr", numberOrNull(difference.standardError)},
            {"ci95_low", numberOrNull(difference.low)},
            {"ci95_high", numberOrNull(difference.high)},
            {"pairs", pairs.size()},
            {"missing", missing},
            {"better", better},
            {"worse", worse},
            {"most_changed", changed},
            {"warnings", jsonList(warnings)}};
}

} // namespace es
