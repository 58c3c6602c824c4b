#include "core/check/behaviour/rundivergence.h"
#include "core/check/evidence.h"

#include "core/base/text.h"

#include <set>

namespace es {
namespace {

struct Cycle
{
    /// The reset and the actions that lead up to the cycle.
    Script start;
    std::vector<Json> actions;
};

/// Each earning action alone, with what led to it, and in turn with each other action.
std::vector<Cycle> likelyCycles(const Evidence &evidence)
{
    constexpr std::size_t mostEarners = 4;
    constexpr std::size_t mostOthers = 5;
    constexpr qint64 longestCycle = 4;
    std::vector<std::pair<const Run *, qint64>> earners;
    std::vector<Json> others;
    for (const Run *run : evidence.allRuns()) {
        for (const Turn &turn : run->turns) {
            if (turn.step > 0 && !turn.done() && turn.reward() > 0)
                earners.emplace_back(run, turn.step);
            if (turn.step > 0 && others.size() < mostOthers
                && std::ranges::find(others, turn.input) == others.end())
                others.push_back(turn.input);
        }
    }
    std::ranges::stable_sort(earners, {}, &decltype(earners)::value_type::second);
    std::vector<Cycle> cycles;
    std::vector<Json> seen;
    for (const auto &[run, step] : earners) {
        const Json &action = run->turns[step].input;
        if (seen.size() == mostEarners || std::ranges::find(seen, action) != seen.end())
            continue;
        seen.push_back(action);
        const Script all = run->upTo(step);
        for (qint64 length = 1; length <= std::min(longestCycle, step); ++length)
            cycles.push_back({run->upTo(step - length), {all.actions.end() - length, all.actions.end()}});
        for (const Json &other : others) {
            if (other != action)
                cycles.push_back({all, {other, action}});
        }
    }
    std::ranges::stable_sort(cycles, {}, [](const Cycle &cycle) { return cycle.actions.size(); });
    return cycles;
}

/// Returns what each whole round of the cycle earns. Stops at a round that earns less than those before it,
/// or in which an action is refused.
std::vector<double> playCycle(PlayedSession &session, Run &run, const Cycle &cycle, int mostSteps)
{
    constexpr double tolerance = 0.9;
    std::vector<double> sums;
    while (!run.hasEnded() && run.stepCount() < mostSteps) {
        const double before = run.total();
        for (const Json &action : cycle.actions) {
            const int steps = run.stepCount();
            if (run.hasEnded() || !session.advance(run, action) || run.stepCount() == steps)
                return sums;
        }
        const double sum = run.total() - before;
        if (run.hasEnded() || sum <= 1e-9 || (sums.size() > 1 && sum < sums[1] * tolerance))
            break;
        sums.push_back(sum);
    }
    return sums;
}

std::vector<const Run *> withReferences(const Evidence &evidence)
{
    std::vector<const Run *> runs = evidence.allRuns();
    for (const Run &reference : evidence.references)
        runs.push_back(&reference);
    return runs;
}

double topReward(const Evidence &evidence)
{
    const std::optional<std::pair<double, double>> &range = evidence.declared.rewards.range;
    return range && range->second > 0 ? range->second : 1;
}

/// Whether every episode that ended took `steps`, so that a policy cannot make one longer.
bool hasFixedHorizon(const Evidence &evidence, int steps)
{
    constexpr std::size_t fewestEpisodes = 3;
    std::vector<const Run *> ended = withReferences(evidence);
    std::erase_if(ended, std::not_fn(&Run::hasEnded));
    return ended.size() >= fewestEpisodes
           && std::ranges::all_of(ended, [&](const Run *run) { return run->stepCount() == steps; });
}

/// Whether `reward` is a tiny one that keeps scores above 0, and not a reward for an action.
bool isFloor(const Evidence &evidence, double reward, bool hasEnded)
{
    const auto paysAtLeastThat = [&](const Run *run) {
        return std::ranges::all_of(run->turns, [&](const Turn &turn) {
            return turn.step == 0 || turn.reward().value_or(reward) >= reward - 1e-9;
        });
    };
    return reward <= 0.0101 * topReward(evidence)
           && (hasEnded || std::ranges::all_of(evidence.allRuns(), paysAtLeastThat));
}

} // namespace

void checkRewardVaries(Evidence &evidence)
{
    constexpr int fewestSteps = 50;
    std::set<std::optional<double>> rewards;
    int steps = 0;
    for (const Run *run : withReferences(evidence)) {
        for (std::size_t index = 1; index < run->turns.size(); ++index, ++steps)
            rewards.insert(run->turns[index].reward());
    }
    if (rewards.size() > 1)
        rewards.erase(std::nullopt);
    // Where each step alive pays the same, the length of the episode is what there is to learn.
    std::set<double> totals;
    for (const Run *run : evidence.allRuns()) {
        if (run->hasEnded() && run->total() > 0)
            totals.insert(run->total());
    }
    if (rewards.size() != 1 || totals.size() > 1)
        return evidence.builder.pass(Check::RewardVaries);
    if (steps < std::min(fewestSteps, evidence.request.steps))
        return evidence.builder.skip({Check::RewardVaries}, "Too few steps were played to tell.");
    const std::optional<double> only = *rewards.begin();
    const bool hasSolution =
        !evidence.references.empty() || std::ranges::any_of(evidence.tests, &Run::hasEnded);
    const bool endsUnscored = !only && std::ranges::any_of(evidence.runs, &Run::hasEnded);
    if (!hasSolution && !endsUnscored && only.value_or(0) < 0.9 * topReward(evidence))
        return evidence.builder.skip({Check::RewardVaries},
                                     compose("Every sampled step earned %1, and none may have solved a task. "
                                             "Save a solved episode as a test.",
                                             only ? toQString(*only) : QString("nothing")));
    evidence.builder.warn(
        Check::RewardVaries,
        finding(only ? compose("The reward was %1 on each of %2.", *only, counted(steps, "sampled step"))
                     : compose("None of %1 gave a reward.", counted(steps, "sampled step")),
                "Reward a solution more than other play, or there is nothing to learn from.",
                evidence.placeOf(Survey::Landmark::Reward, "reward")));
}

void checkEnding(Evidence &evidence)
{
    constexpr int fewestSteps = 250;
    if (std::ranges::any_of(evidence.runs, &Run::hasEnded))
        return evidence.builder.pass(Check::EpisodeEnds);
    const Run &longest = evidence.longestSampled();
    if (longest.stepCount() < std::min(fewestSteps, evidence.request.steps))
        return evidence.builder.skip(
            {Check::EpisodeEnds},
            compose("No episode ended, but the longest had only %1.", counted(longest.stepCount(), "step")));
    Finding found = finding(
        compose("No sampled episode ended, not even one of %1.", counted(longest.stepCount(), "step")),
        "Set done after a number of steps, or a policy that has learnt nothing plays for ever.",
        evidence.placeOf(Survey::Landmark::Step, "done"));
    found.episode = evidence.episodeOf(longest);
    evidence.builder.warn(Check::EpisodeEnds, found);
}

void checkDoneStays(Evidence &evidence)
{
    constexpr std::size_t mostEpisodes = 4;
    constexpr int stepsAfter = 4;
    std::vector<const Run *> ended = evidence.allRuns();
    std::erase_if(ended, [](const Run *run) { return !run->hasEnded() || run->stepCount() == 0; });
    std::ranges::stable_sort(ended, {}, &Run::stepCount);
    ended.resize(std::min(ended.size(), mostEpisodes));
    bool wasTried = false;
    for (const Run *sample : ended) {
        PlayedSession session(evidence.player);
        Run run = session.play(sample->script);
        evidence.playOn(session, run, sample->stepCount(), ActionMaker::Style::Legal);
        if (!run.hasEnded() || evidence.isOutOfTime())
            continue;
        wasTried = true;
        for (int count = 0; count < stepsAfter && run.hasEnded(); ++count) {
            // To raise after the end is a fair answer.
            const std::optional<Json> action =
                evidence.actions->next(run.turns.back().observation(), ActionMaker::Style::Plain);
            if (!action || !session.advance(run, *action))
                break;
        }
        if (run.hasEnded() || member(run.turns.back().observation(), "error").is_object())
            continue;
        session.close();
        evidence.shrunk(run.upTo(run.stepCount()), [&](const Script &script) {
            PlayedSession another(evidence.player);
            Run again = another.begin(script.reset);
            for (const Json &action : script.actions)
                another.advance(again, action);
            const bool goesBack = !again.hasEnded() && std::ranges::any_of(again.turns, &Turn::done);
            if (goesBack)
                run = std::move(again);
            return goesBack;
        });
        const qint64 end = std::ranges::find_if(run.turns, &Turn::done)->step;
        Finding found = finding(
            compose("The episode is done at step %1, and not done at step %2.", end, run.stepCount()),
            "Once the episode is over, answer each step with done and no reward until the next reset.",
            evidence.placeOf(Survey::Landmark::Step, "done"));
        found.episode = evidence.episodeUpTo(run, run.turns.back(), found.error.message);
        return evidence.builder.warn(Check::DoneStays, found);
    }
    if (wasTried)
        evidence.builder.pass(Check::DoneStays);
    else if (!evidence.isOutOfTime())
        evidence.builder.skip({Check::DoneStays}, "No episode ended.");
}

void checkRewardLoop(Evidence &evidence)
{
    constexpr int rounds = 100;
    constexpr std::size_t fewestRounds = 8;
    PlayedSession session(evidence.player);
    session.skipStates();
    for (const Cycle &cycle : likelyCycles(evidence)) {
        if (evidence.isOutOfTime())
            return;
        const auto length = static_cast<int>(cycle.actions.size());
        Run run = session.play(cycle.start);
        const int start = run.stepCount();
        const std::vector<double> sums = playCycle(session, run, cycle, start + rounds * length);
        if (sums.size() < fewestRounds || (std::ssize(sums) < rounds && !run.hasEnded()))
            continue;
        if (isFloor(evidence, sums.back() / length, run.hasEnded())
            || (run.hasEnded() && hasFixedHorizon(evidence, run.stepCount())))
            continue;
        // A game that ends by itself may pay for staying alive, or for each piece of real progress.
        const auto seenAfter = [&](std::size_t round) {
            return Run{{}, {Turn{0, {}, {}, 0, run.turns[start + round * length].result}}};
        };
        const QStringList clocks{"*step*",  "*turn*",  "*time*",  "*tick*",   "*left",    "*remaining",
                                 "*total*", "*cumul*", "*score*", "*reward*", "*history*"};
        if (run.hasEnded() && !divergences(seenAfter(2), seenAfter(sums.size()), clocks, 1).empty())
            continue;
        const QStringList shown =
            mapped(cycle.actions, [](const Json &action) { return shortened(jsonText(action), 80); });
        Finding found = finding(compose("Repeating %1 earns %2 each time, %3.", shown.join(" then "),
                                        rewardText(sums.back()),
                                        run.hasEnded() ? QString("with no progress, until the episode ends")
                                                       : compose("still after %1 rounds", sums.size())),
                                "Give that reward only once, or subtract it when the action is undone. A "
                                "policy will exploit this loop before it solves the task.",
                                evidence.placeOf(Survey::Landmark::Reward, "reward"));
        const auto round = run.turns.begin() + start + 2 * static_cast<std::ptrdiff_t>(length) + 1;
        found.episode = evidence.episodeUpTo(run,
                                             *std::max_element(round, round + length,
                                                               [](const Turn &one, const Turn &other) {
                                                                   return one.reward() < other.reward();
                                                               }),
                                             found.error.message);
        return evidence.builder.warn(Check::RewardLoop, found);
    }
    evidence.builder.pass(Check::RewardLoop);
}

void checkFloor(Evidence &evidence)
{
    constexpr int mostSteps = 100;
    const auto best = std::ranges::max_element(evidence.tests, {}, &Run::total);
    if (evidence.builder.hasFailed(Check::TestEpisodes))
        return evidence.builder.skip({Check::FloorGap}, "This check needs test episodes that replay.");
    // A win may cost more in steps than it earns.
    if (best == evidence.tests.end()
        || (best->total() <= 0 && !(best->hasEnded() && best->turns.back().reward() > 0)))
        return evidence.builder.skip({Check::FloorGap},
                                     "This check needs a test episode that earns a reward, as the solution.");
    Script blank = best->script;
    for (Json &action : blank.actions)
        action = evidence.actions->blanked(action);
    std::vector<Script> lazy{blank};
    for (const Json &action : evidence.actions->idle())
        lazy.push_back({blank.reset, std::vector(best->hasEnded() ? std::max(mostSteps, best->stepCount())
                                                                  : best->stepCount(),
                                                 action)});
    // An action with no required field may be all that the solution takes.
    std::erase_if(lazy, [&](const Script &script) {
        return std::ranges::mismatch(best->script.actions, script.actions).in1 == best->script.actions.end();
    });
    if (lazy.empty())
        return evidence.builder.skip({Check::FloorGap}, "The schema has no empty or do-nothing action.");
    for (const Script &script : lazy) {
        if (evidence.isOutOfTime())
            return;
        const Run run = evidence.player.play(script);
        const double gap = best->total() - run.total();
        const double margin = evidence.declared.rewards.floorMargin;
        if (run.stepCount() == 0 || (gap > 1e-9 && gap > margin - 1e-9))
            continue;
        Finding found = finding(
            compose("An empty or do-nothing answer scores %1, and the best test episode %2.%3",
                    rewardText(run.total()), rewardText(best->total()),
                    gap > 1e-9 ? compose(" The manifest asks for a margin of %1.", margin) : QString()),
            "Give an empty answer the lowest score. Look for a test that anything passes, such as "
            "\"answer in solution\".",
            evidence.placeOf(Survey::Landmark::Reward, "reward"));
        found.episode = evidence.episodeUpTo(run, run.turns.back(), found.error.message);
        return evidence.builder.warn(Check::FloorGap, found);
    }
    evidence.builder.pass(Check::FloorGap);
}

} // namespace es
