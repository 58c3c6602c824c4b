#include "runcomparison.h"

#include "fingerprint.h"
#include "runreport.h"

#include "core/base/text.h"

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

} // namespace

RunComparison RunComparison::of(const EvalRun &before, const EvalRun &after)
{
    RunComparison comparison{.warnings = differencesBetween(before.header(), after.header())};
    std::vector<double> changes;
    qint64 shared = 0;
    after.forEachOutcome([&](const Outcome &second) {
        const std::uint64_t seed = after.settings().seedOf(second.episode);
        const Outcome *first = before.findBySeed(seed);
        shared += first ? 1 : 0;
        if (!first || !first->isScored() || !second.isScored())
            return;
        comparison.pairs.push_back({seed, first->total, second.total});
        changes.push_back(comparison.pairs.back().change());
        comparison.better += changes.back() > 0 ? 1 : 0;
        comparison.worse += changes.back() < 0 ? 1 : 0;
    });
    comparison.difference = Estimate::ofMean(changes);
    std::ranges::stable_sort(comparison.pairs, {}, [](const Pair &pair) { return -std::abs(pair.change()); });

    if (const qint64 alone = std::ssize(before.outcomes()) + std::ssize(after.outcomes()) - 2 * shared;
        alone > 0)
        comparison.warnings.append(compose("Left out: %1 that only one run played.", counted(alone, "seed")));
    if (const qint64 failed = shared - std::ssize(changes); failed > 0)
        comparison.warnings.append(
            compose("Left out: %1 with an error in either run.", counted(failed, "seed")));
    for (const EvalRun *run : {&before, &after})
        comparison.warnings += run->header().warnings;
    comparison.warnings.removeDuplicates();
    return comparison;
}

QString RunComparison::verdict() const
{
    if (pairs.empty())
        return "The runs have no scored seed in common.";
    const QString size = scoreText(std::abs(difference.value));
    if (pairs.size() == 1)
        return compose("One seed is too few to tell. Its return changed by %1.", scoreText(difference.value));
    if (better + worse == 0)
        return "No difference: every seed gave the same return.";
    const QString interval = intervalText(difference);
    if (difference.low > 0)
        return compose("Better: the mean return rose by %1 (%2).", size, interval);
    if (difference.high < 0)
        return compose("Worse: the mean return fell by %1 (%2).", size, interval);
    return compose("No clear difference: the mean return changed by %1 (%2).", scoreText(difference.value),
                   interval);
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
    return {{"mean_difference", numberOrNull(difference.value)},
            {"stderr", numberOrNull(difference.standardError)},
            {"ci95_low", numberOrNull(difference.low)},
            {"ci95_high", numberOrNull(difference.high)},
            {"pairs", pairs.size()},
            {"better", better},
            {"worse", worse},
            {"most_changed", changed},
            {"warnings", jsonList(warnings)}};
}

} // namespace es
