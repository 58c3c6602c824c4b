#include "core/check/playchecks.h"
#include "repeater.h"

#include "core/base/text.h"

#include <deque>

namespace es {
namespace {

QString listed(const QString &heading, const Script &script)
{
    QStringList lines{heading, "reset: " + jsonText(script.reset)};
    for (const Json &action : script.actions)
        lines.append("step: " + jsonText(action));
    return lines.join('\n');
}

constexpr const char *sharingFix =
    "Sessions share something: a global, a class's attribute, one instance, or the generator that "
    "random.seed() sets. Keep it in self, as in self.random = Random(seed).";

/// A trainer resets all episodes of a group at once, with one seed.
std::optional<DivergentRuns> overlapResets(const Repeater &repeater, const Json &reset)
{
    constexpr std::size_t mostSessions = 4;
    constexpr int rounds = 3;
    Evidence &evidence = repeater.evidence;
    std::deque<PlayedSession> sessions;
    std::vector<int> ids;
    Run alone;
    while (ids.size() < mostSessions && !evidence.isOutOfTime()) {
        PlayedSession &session = sessions.emplace_back(evidence.player);
        session.markAsExtra();
        session.skipStates();
        Run run = session.begin(reset);
        if (run.failure)
            break;
        alone = std::move(run);
        ids.push_back(session.id());
    }
    for (int round = 0; round < rounds && ids.size() > 1 && !evidence.isOutOfTime(); ++round) {
        for (const Run &together : evidence.player.resetTogether(ids, reset)) {
            if (std::optional<DivergentRuns> found = repeater.firstDivergence(alone, together))
                return found;
        }
    }
    return std::nullopt;
}

void checkSessions(Repeater &repeater)
{
    Evidence &evidence = repeater.evidence;
    constexpr qint64 steps = 12;
    constexpr std::size_t otherTasks = 3;
    const std::vector<Script> chosen = repeater.scripts(2, steps);
    if (chosen.empty())
        return;
    // What a process carries over differs each time, as randomness does.
    repeater.isNoisy = repeater.isNoisy || repeater.isCarriedOver;
    Script other{evidence.resetFor(evidence.runs.size()), chosen.back().actions};
    std::ranges::rotate(other.actions, other.actions.begin() + 1);
    std::optional<DivergentRuns> found =
        repeater.shortestDivergence(chosen.front(), repeater.fresh(), repeater.beside(other));
    // A shared answer shows only in a win, and only beside a task that has another answer.
    const Script best =
        (*std::ranges::max_element(repeater.played, {}, &Run::total))->upTo(Repeater::longestScript);
    for (std::size_t tried = 0; tried < otherTasks && !found; ++tried) {
        other.reset = evidence.resetFor(evidence.runs.size() + tried);
        found = repeater.shortestDivergence(best, repeater.fresh(), repeater.beside(other));
    }
    if (const auto raced =
            found || repeater.isNoisy ? std::nullopt : overlapResets(repeater, chosen.front().reset))
        return repeater.report(Check::SessionIsolation, *raced, "when it is reset alone",
                               "when resets with that seed overlap in time", sharingFix,
                               evidence.survey.find(Survey::Landmark::Randomness));
    const auto scoresAlike = [&](const Run *run) { return run->total() == repeater.played.front()->total(); };
    if (!found)
        return repeater.clear(
            Check::SessionIsolation,
            std::ranges::all_of(repeater.played, scoresAlike)
                ? "All episodes scored alike, so a shared answer could not show. Save a win as a test."
                : QString());
    // One step of the other session may cause the divergence, and then our earlier steps are not needed.
    if (const auto step = static_cast<std::size_t>(found->divergence.step);
        step > 1 && step < found->one.turns.size()) {
        const Script brief{other.reset, {other.actions[(step - 1) % other.actions.size()]}};
        if (auto shorter = repeater.compare({found->one.script.reset, {found->one.turns[step].input}},
                                            repeater.fresh(), repeater.beside(brief)))
            std::tie(found, other) = std::pair(shorter, brief);
    }
    other.actions.resize(std::min<std::size_t>(other.actions.size(), found->divergence.step));
    repeater.report(Check::SessionIsolation, *found, "when it plays alone", "beside another session",
                    sharingFix, evidence.survey.find(Survey::Landmark::SharedData),
                    listed("The other session, in turn with it:", other));
}

/// The audit has won episodes since the others were replayed, and a win may have left its mark.
std::optional<DivergentRuns> changeSinceFirstPlay(const Repeater &repeater)
{
    constexpr std::size_t mostRuns = 3;
    if (repeater.isNoisy || repeater.isCarriedOver)
        return std::nullopt;
    for (const Run *run : repeater.longest(mostRuns)) {
        const auto playAgain = [&] {
            return repeater.firstDivergence(*run, repeater.fresh()(run->upTo(Repeater::longestScript)));
        };
        // Rare randomness would not differ twice.
        if (auto found = !repeater.evidence.isOutOfTime() && playAgain() ? playAgain() : std::nullopt)
            return found;
    }
    return std::nullopt;
}

} // namespace

void checkLeftovers(Repeater &repeater, const std::optional<Script> &suspect)
{
    Evidence &evidence = repeater.evidence;
    constexpr std::size_t mostEarlier = 3;
    constexpr qint64 steps = 10;
    std::vector<Script> earlier = repeater.scripts(mostEarlier, Repeater::longestScript);
    const auto best = std::ranges::max_element(repeater.played, {}, &Run::total);
    if (best == repeater.played.end())
        return;
    earlier.push_back((*best)->upTo(Repeater::longestScript));
    for (Script last : earlier) {
        const Script script = suspect.value_or(repeater.scripts(1, steps).front());
        std::optional<DivergentRuns> found =
            repeater.shortestDivergence(script, repeater.after({last.reset}), repeater.after(last));
        if (!found)
            continue;
        last = evidence.shrunk(
            last,
            [&](Script &shorter) {
                const std::optional<DivergentRuns> again =
                    repeater.compare(found->one.upTo(found->divergence.step), repeater.after({shorter.reset}),
                                     repeater.after(shorter));
                found = again ? again : found;
                return again.has_value();
            },
            repeater.isNoisy ? 2 : 30);
        repeater.isCarriedOver = true;
        return repeater.report(Check::EpisodeIsolation, *found, "if the last episode took no step",
                               compose("if it took %1", counted(std::ssize(last.actions), "step")),
                               "Set every attribute that a step changes in the reset.", {},
                               listed("The episode before it:", last));
    }
    if (suspect)
        return;
    if (const std::optional<DivergentRuns> found = changeSinceFirstPlay(repeater))
        return repeater.reportLeftInProcess(*found, "at first", "after more episodes");
    repeater.clear(Check::EpisodeIsolation);
}

void checkIsolation(Repeater &repeater)
{
    const Evidence &evidence = repeater.evidence;
    const auto isOpen = [&](Check check) {
        return !evidence.isOutOfTime() && evidence.builder.wants(check) && !evidence.builder.hasFailed(check);
    };
    if (isOpen(Check::EpisodeIsolation))
        checkLeftovers(repeater);
    if (isOpen(Check::SessionIsolation))
        checkSessions(repeater);
}

} // namespace es
