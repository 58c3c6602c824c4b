#include "repeater.h"

#include "core/base/text.h"

namespace es {

Repeater::Repeater(Evidence &seen)
    : evidence(seen),
      ignored(seen.project ? seen.project->ignored : QStringList()),
      played(seen.allRuns()),
      isNoisy(!seen.declared.isDeterministic)
{
    std::erase_if(played, [](const Run *run) {
        return run->stepCount() <= 0 || (run->failure && run->failure->kind == StepFailure::Kind::Hang);
    });
}

std::vector<const Run *> Repeater::longest(std::size_t most) const
{
    std::vector<const Run *> runs = played;
    std::ranges::stable_sort(runs, std::greater(), &Run::stepCount);
    runs.resize(std::min(most, runs.size()));
    return runs;
}

std::vector<Script> Repeater::scripts(std::size_t most, qint64 steps) const
{
    return mapped<std::vector<Script>>(longest(most), [steps](const Run *run) { return run->upTo(steps); });
}

Circumstance Repeater::fresh(EnvUnderTest::Copy copy) const
{
    return [this, copy](const Script &script) { return evidence.player.play(script, copy); };
}

Circumstance Repeater::after(Script earlier) const
{
    return [this, earlier = std::move(earlier)](const Script &script) {
        PlayedSession session(evidence.player);
        session.play(earlier);
        return session.play(script);
    };
}

Circumstance Repeater::beside(Script other) const
{
    return [this, other = std::move(other)](const Script &script) {
        PlayedSession ours(evidence.player);
        PlayedSession theirs(evidence.player);
        Run run = ours.begin(script.reset);
        Run neighbour = theirs.begin(other.reset);
        for (std::size_t index = 0; index < script.actions.size() && !run.hasEnded(); ++index) {
            if (!neighbour.hasEnded())
                theirs.advance(neighbour, other.actions[index % other.actions.size()]);
            ours.advance(run, script.actions[index]);
        }
        return run;
    };
}

std::optional<DivergentRuns> Repeater::firstDivergence(Run one, Run other) const
{
    const std::vector<RunDivergence> found = divergences(one, other, ignored, 1);
    return found.empty() ? std::nullopt
                         : std::optional(DivergentRuns{std::move(one), std::move(other), found.front()});
}

std::optional<DivergentRuns> Repeater::compare(const Script &script, const Circumstance &first,
                                               const Circumstance &second) const
{
    constexpr int repeats = 12;
    constexpr std::size_t mostDivergences = 200;
    Run one = first(script);
    Run other = second(script);
    std::vector<RunDivergence> steady = divergences(one, other, ignored, isNoisy ? mostDivergences : 1);
    for (int repeat = 0; isNoisy && repeat < repeats && !steady.empty(); ++repeat) {
        const std::vector<RunDivergence> again =
            evidence.isOutOfTime() ? std::vector<RunDivergence>()
                                   : divergences(first(script), second(script), ignored, mostDivergences);
        std::erase_if(steady, [&](const RunDivergence &each) {
            return std::ranges::none_of(again, std::bind_front(&RunDivergence::isSame, each));
        });
    }
    return steady.empty() ? std::nullopt
                          : std::optional(DivergentRuns{std::move(one), std::move(other), steady.front()});
}

DivergentRuns Repeater::shrunk(DivergentRuns found, const Circumstance &first,
                               const Circumstance &second) const
{
    const auto cut = [](const DivergentRuns &runs) {
        return (runs.one.turns.size() > runs.other.turns.size() ? runs.one : runs.other)
            .upTo(runs.divergence.step);
    };
    evidence.shrunk(
        cut(found),
        [&](Script &script) {
            const std::optional<DivergentRuns> again = compare(script, first, second);
            if (again)
                script = cut(found = *again);
            return again.has_value();
        },
        isNoisy ? 5 : 60);
    return found;
}

std::optional<DivergentRuns> Repeater::shortestDivergence(const Script &script, const Circumstance &first,
                                                          const Circumstance &second) const
{
    const std::optional<DivergentRuns> found =
        evidence.isOutOfTime() ? std::nullopt : compare(script, first, second);
    return found ? std::optional(shrunk(*found, first, second)) : std::nullopt;
}

void Repeater::clear(Check check, const QString &limit) const
{
    if (evidence.isOutOfTime())
        return;
    if (isNoisy && evidence.declared.isDeterministic)
        evidence.builder.skip({check}, "The environment is not deterministic, which can hide this fault.");
    evidence.builder.pass(check,
                          isNoisy ? "No difference stood out from the environment's randomness." : limit);
}

void Repeater::report(Check check, DivergentRuns found, const QString &one, const QString &other,
                      const QString &fix, const QString &place, const QString &details) const
{
    using Landmark = Survey::Landmark;
    const Landmark landmark = check == Check::Determinism ? Landmark::Step : Landmark::Reset;
    Finding made =
        finding(found.divergence.summary(one, other), fix,
                place.isEmpty() ? evidence.placeOf(landmark, found.divergence.difference.path) : place);
    for (Run *run : {&found.one, &found.other})
        run->turns.resize(std::min<std::size_t>(run->turns.size(), found.divergence.step + 1));
    made.details = details;
    const auto labelled = [this](const Run &run, const QString &circumstance) {
        SharedEpisode episode = run.turns.empty() ? nullptr : evidence.episodeOf(run);
        if (episode)
            episode->setLabel(circumstance.left(1).toUpper() + circumstance.mid(1));
        return episode;
    };
    made.episode = labelled(found.one, one);
    made.otherEpisode = labelled(found.other, other);
    evidence.builder.fail(check, made);
}

void Repeater::reportLeftInProcess(const DivergentRuns &found, const QString &one, const QString &other)
{
    isCarriedOver = true;
    report(Check::EpisodeIsolation, found, one, other,
           "Earlier episodes leave something in the process: a global, a class's attribute, a default "
           "argument or a shared list. Make or copy it in the reset.",
           evidence.survey.find(Survey::Landmark::SharedData));
}

} // namespace es
