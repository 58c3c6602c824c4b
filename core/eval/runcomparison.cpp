#include "runcomparison.h"

#include "fingerprint.h"
#include "runreport.h"

#include "core/base/text.h"

#include <set>

namespace es {

namespace {

bool haveSameActions(const RunHeader &one, const RunHeader &other)
{
    const auto played = [](const RunHeader &run) {
        return run.isRegrade() ? run.actionsStarted : run.environment.started;
    };
    return (one.isRegrade() || other.isRegrade()) && played(one) == played(other);
}

QStringList differencesBetween(const RunHeader &before, const RunHeader &after)
{
    QStringList warnings;
    if (const QString change = environmentChange(before, after);
        !change.isEmpty() && !haveSameActions(before, after))
        warnings.append(change);
    const Json first = before.settings.toParameters();
    const Json second = after.settings.toParameters();
    for (const QString &key : before.settings.differencesInPlay(after.settings)) {
        const Json &one = member(first, key.toStdString());
        const Json &other = member(second, key.toStdString());
        // The policy is what is being compared, and only a model has a temperature.
        if (key == "policy" || key == "model" || key == "split" || key == "tasks" || key == "rollouts"
            || (key == "seed" && !after.settings.hasTasks())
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

qint64 playedTaskCount(const EvalRun &run)
{
    qint64 count = 0;
    qint64 last = -1;
    run.forEachOutcome([&](const Outcome &outcome) {
        const qint64 task = outcome.episode / run.settings().rollouts;
        count += std::exchange(last, task) == task ? 0 : 1;
    });
    return count;
}

/// The task's mean return if each rollout without a score had `assumed`.
double meanWithMissingAs(double assumed, const TaskScore &task, const EvalRun &run)
{
    const double share = task.counted / static_cast<double>(run.settings().rollouts);
    return share == 0   ? assumed
           : share == 1 ? task.meanReturn
                        : share * task.meanReturn + (1 - share) * assumed;
}

std::uint64_t markOfEpisode(const EvalRun &run, qint64 episode)
{
    const Outcome *outcome = run.find(episode);
    return outcome ? outcome->mark : 0;
}

/// `leastChanges` and `mostChanges` also have the missing seeds, at their worst and at their best.
RunComparison::Verdict verdictOf(const RunComparison &comparison, const std::vector<double> &leastChanges,
                                 const std::vector<double> &mostChanges)
{
    using enum RunComparison::Verdict;
    const Estimate &difference = comparison.difference;
    if (comparison.better + comparison.worse == 0 && comparison.pairs.size() > 1)
        return comparison.missing > 0 ? Unknown : Same;
    // With fewer, even changes that all go one way happen by luck more often than one time in twenty.
    constexpr int fewestChanges = 6;
    const bool looksClear = difference.low > 0 || difference.high < 0;
    if (!difference.hasInterval() || (looksClear && comparison.better + comparison.worse < fewestChanges))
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
    RunComparison comparison{.unit = after.settings().hasTasks() ? "task" : "seed",
                             .warnings = differencesBetween(before.header(), after.header())};
    const auto [worst, best] = boundsOf(before, after);
    // One scale for both, or a policy would gain by failing wherever it would have scored lowest.
    const Scores scaleBefore{.failureReturn = worst, .successRule = successRuleOf(before)};
    const Scores scaleAfter{.failureReturn = worst, .successRule = successRuleOf(after)};
    const bool listsFixed = after.settings().isByTask() && scaleBefore.successRule && scaleAfter.successRule;
    std::vector<double> changes;
    std::vector<double> leastChanges;
    std::vector<double> mostChanges;
    std::set<std::pair<std::uint64_t, std::uint64_t>> marks;
    qint64 alone = playedTaskCount(before) + playedTaskCount(after);
    for (qint64 episode = 0; episode < after.settings().episodes; episode += after.settings().rollouts) {
        const qint64 earlier = before.firstEpisodeLike(after, episode);
        if (earlier < 0)
            continue;
        const TaskScore first = TaskScore::of(before, scaleBefore, earlier);
        const TaskScore second = TaskScore::of(after, scaleAfter, episode);
        alone -= (first.played > 0 ? 1 : 0) + (second.played > 0 ? 1 : 0);
        leastChanges.push_back(meanWithMissingAs(worst, second, after)
                               - meanWithMissingAs(best, first, before));
        mostChanges.push_back(meanWithMissingAs(best, second, after)
                              - meanWithMissingAs(worst, first, before));
        comparison.missing +=
            first.counted < before.settings().rollouts || second.counted < after.settings().rollouts ? 1 : 0;
        const TaskRef *task = after.settings().listedTaskOf(episode);
        const Pair pair{after.settings().seedOf(episode), task ? task->id : QString(), first.meanReturn,
                        second.meanReturn};
        if (std::isnan(pair.change()))
            continue;
        comparison.pairs.push_back(pair);
        changes.push_back(pair.change());
        if (marks.size() < 2)
            marks.emplace(markOfEpisode(before, earlier), markOfEpisode(after, episode));
        comparison.better += pair.change() > 0 ? 1 : 0;
        comparison.worse += pair.change() < 0 ? 1 : 0;
        if (listsFixed && first.isMostlySolved() != second.isMostlySolved())
            (second.isMostlySolved() ? comparison.fixed : comparison.regressed)
                << after.settings().taskOf(episode).id;
    }
    comparison.difference = Estimate::ofMean(changes);
    if (marks.size() == 1 && marks.begin()->first != 0 && marks.begin()->second != 0)
        comparison.difference = {comparison.difference.value};
    comparison.verdict = haveSameActions(before.header(), after.header())
                             ? Verdict::Regraded
                             : verdictOf(comparison, leastChanges, mostChanges);
    std::ranges::stable_sort(comparison.pairs, {}, [](const Pair &pair) { return -std::abs(pair.change()); });

    if (alone > 0)
        comparison.warnings.append(
            compose("Left out: %1 that only one run played.", counted(alone, comparison.unit)));
    if (const qint64 unpaired = std::ssize(leastChanges) - std::ssize(changes); unpaired > 0)
        comparison.warnings.append(compose("Left out: %1 that one run or both have no score for.",
                                           counted(unpaired, comparison.unit)));
    for (const EvalRun *run : {&before, &after})
        comparison.warnings += run->header().warnings;
    comparison.warnings.removeDuplicates();
    return comparison;
}

QString RunComparison::verdictText() const
{
    if (pairs.empty())
        return compose("The runs have no scored %1 in common.", unit);
    const QString change = scoreText(difference.value);
    const QString size = scoreText(std::abs(difference.value));
    const QString interval = intervalText(difference);
    switch (verdict) {
    case Verdict::TooFew:
        if (difference.hasInterval())
            return compose("Too few to tell: the mean return changed by %1, but on only %2.", change,
                           counted(better + worse, unit));
        return compose("One %1 is too few to tell. Its return changed by %2.",
                       pairs.size() == 1 ? unit : "distinct episode", change);
    case Verdict::Same:
        return compose("No difference: every %1 gave the same return.", unit);
    case Verdict::Unknown:
        return compose(
            "Not known: the mean return changed by %1, but %2 without a score could overturn that.", change,
            counted(missing, unit));
    case Verdict::Better:
        return compose("Better: the mean return rose by %1 (%2).", size, interval);
    case Verdict::Worse:
        return compose("Worse: the mean return fell by %1 (%2).", size, interval);
    case Verdict::Regraded:
        return compose("Regraded: the same actions, and the mean return changed by %1.", change);
    case Verdict::Unclear:
        break;
    }
    return compose("No clear difference: the mean return changed by %1 (%2).", change, interval);
}

QString RunComparison::tally() const
{
    return compose(verdict == Verdict::Regraded ? "Over %1: %2 higher, %3 lower, %4 the same."
                                                : "Over %1: %2 better, %3 worse, %4 the same.",
                   counted(std::ssize(pairs), unit), better, worse, std::ssize(pairs) - better - worse);
}

QString RunComparison::fixedAndRegressedText() const
{
    constexpr qsizetype mostNamed = 10;
    QStringList sentences;
    for (const auto &[title, ids] : {std::pair("Fixed", &fixed), {"Regressed", &regressed}}) {
        if (!ids->isEmpty() && verdict != Verdict::Regraded)
            sentences << compose("%1: %2%3.", title, ids->mid(0, mostNamed).join(", "),
                                 ids->size() > mostNamed ? compose(" and %1 more", ids->size() - mostNamed)
                                                         : QString());
    }
    return sentences.join(' ');
}

std::span<const RunComparison::Pair> RunComparison::mostChanged() const
{
    constexpr std::size_t most = 10;
    return std::span(pairs).first(std::min<std::size_t>(most, better + worse));
}

Json RunComparison::toJson() const
{
    Json changed = Json::array();
    for (const Pair &pair : mostChanged()) {
        changed.push_back({{"seed", pair.seed}, {"before", pair.before}, {"after", pair.after}});
        if (!pair.task.isEmpty())
            changed.back()["task"] = pair.task.toStdString();
    }
    constexpr std::array verdicts{"too_few", "same", "unclear", "unknown", "better", "worse", "regraded"};
    return {{"verdict", verdicts.at(static_cast<std::size_t>(verdict))},
            {"mean_difference", numberOrNull(difference.value)},
            {"stderr", numberOrNull(difference.standardError)},
            {"ci95_low", numberOrNull(difference.low)},
            {"ci95_high", numberOrNull(difference.high)},
            {"pairs", pairs.size()},
            {"missing", missing},
            {"better", better},
            {"worse", worse},
            {"fixed", jsonList(fixed)},
            {"regressed", jsonList(regressed)},
            {"most_changed", changed},
            {"warnings", jsonList(warnings)}};
}

} // namespace es
