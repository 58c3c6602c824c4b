#include "core/check/playchecks.h"
#include "repeater.h"

#include "core/base/text.h"

namespace es {
namespace {

bool hasTwin(Evidence &evidence)
{
    const std::optional<Problem> failure = evidence.builder.wants(Check::ProcessDeterminism)
                                               ? evidence.player.awaitStart(EnvUnderTest::Copy::Twin).failure
                                               : Problem();
    if (failure)
        evidence.builder.skip({Check::ProcessDeterminism},
                              "A second copy does not start. " + failure->error.message);
    return !failure;
}

void warnOfNumbers(Evidence &evidence, const RunDivergence &divergence)
{
    evidence.builder.warn(
        divergence.step == 0 ? Check::SeedControl : Check::Determinism,
        finding(divergence.summary("one time", "the next") + " That may be an id or a time.",
                "If it is, list it under envstudio.ignore in the manifest. If it is random, draw it from a "
                "generator that the reset seeds.",
                evidence.placeOf(Survey::Landmark::Randomness, divergence.difference.path)));
}

bool ignoresSeed(const Evidence &evidence)
{
    return !evidence.player.description().takesSeed()
           || member(evidence.survey.environment().second, "ignores_seed") == true;
}

bool isInReset(const Evidence &evidence, const QString &place)
{
    const auto [file, described] = evidence.survey.environment();
    const Json &methods = member(described, "methods");
    const Json line = place.section(':', -1).toInt();
    return place.section(':', 0, -2) == evidence.survey.pathOf(file) && member(methods, "reset") < line
           && std::ranges::none_of(
               methods, [&](const Json &start) { return start > methods["reset"] && start <= line; });
}

QString seedAdvice(const Evidence &evidence)
{
    if (!evidence.player.description().takesSeed())
        return "The reset takes no seed: let it take one. ";
    return ignoresSeed(evidence) ? "The reset makes no use of its seed. " : "";
}

/// The first episode of a new process is always the same, and later ones are not.
bool outlastsSessions(const Repeater &repeater)
{
    Evidence &evidence = repeater.evidence;
    constexpr int tries = 3;
    const Run &baseline = evidence.runs.front();
    const auto repeatsIn = [&](EnvUnderTest::Copy copy) {
        return !repeater.firstDivergence(baseline, evidence.player.play(baseline.script, copy));
    };
    const auto repeatsInTwin = [&] { return hasTwin(evidence) && repeatsIn(EnvUnderTest::Copy::Twin); };
    if (baseline.turns.empty() || !repeatsInTwin())
        return false;
    // Mere randomness would repeat the first episode in this process as readily as in the new one.
    for (int attempt = 0; attempt < tries; ++attempt) {
        if (repeatsIn(EnvUnderTest::Copy::Main))
            return false;
    }
    // A random choice among a few tasks gets this far in as many as one run in ten.
    for (int attempt = 0; attempt < tries && !evidence.isOutOfTime(); ++attempt) {
        evidence.player.launch(EnvUnderTest::Copy::Twin);
        if (!repeatsInTwin())
            return false;
    }
    return true;
}

void reportRandomness(Repeater &repeater, const DivergentRuns &found)
{
    Evidence &evidence = repeater.evidence;
    repeater.isNoisy = true;
    const QString line = evidence.survey.find(Survey::Landmark::Randomness);
    // Without a seed to use, the reset is where to begin.
    const bool isAtReset = found.divergence.step == 0;
    repeater.report(isAtReset ? Check::SeedControl : Check::Determinism, found, "one time", "the next",
                    seedAdvice(evidence)
                        + "Draw all randomness from one generator that the reset seeds. Or say in the "
                          "manifest, under envstudio, \"deterministic: false\" or \"ignore: [PATH]\".",
                    isAtReset && ignoresSeed(evidence) && !isInReset(evidence, line) ? QString() : line);
}

void diagnoseReplay(Repeater &repeater, const DivergentRuns &first)
{
    Evidence &evidence = repeater.evidence;
    constexpr int tries = 4;
    const Script script = first.other.script;
    std::optional<DivergentRuns> found;
    for (int attempt = 0; attempt < tries && !found; ++attempt)
        found = repeater.compare(script, repeater.fresh(), repeater.fresh());
    if (found && outlastsSessions(repeater))
        return repeater.reportLeftInProcess(repeater.shrunk(*found, repeater.fresh(), repeater.fresh()),
                                            "at first", "after more episodes");
    if (found)
        return reportRandomness(repeater, repeater.shrunk(*found, repeater.fresh(), repeater.fresh()));
    found = repeater.shortestDivergence(script, repeater.fresh(), repeater.after({script.reset}));
    // A random choice among a few values can agree in all the tries above, and differ here.
    for (int attempt = 0; found && attempt < tries; ++attempt) {
        if (!repeater.compare(script, repeater.fresh(), repeater.after({script.reset})))
            return reportRandomness(repeater, *found);
    }
    if (found) {
        repeater.isCarriedOver = true;
        evidence.builder.skip({Check::EpisodeIsolation}, "The seed does not decide the episode.");
        return repeater.report(
            Check::SeedControl, *found, "on a session's first reset", "on its second",
            seedAdvice(evidence)
                + "Let each reset make a new generator from its seed, and choose the task with that.",
            {});
    }
    checkLeftovers(repeater, script);
    repeater.isCarriedOver = true;
    if (evidence.builder.hasFailed(Check::EpisodeIsolation))
        return;
    if (outlastsSessions(repeater))
        return repeater.reportLeftInProcess(first, "at first", "after more episodes");
    repeater.report(Check::EpisodeIsolation, first, "after some episodes", "after others",
                    "Set every attribute that a step or a reset changes in the reset.", {});
}

/// Whether anything that was played came out differently for another seed.
bool showsSeed(const Repeater &repeater)
{
    constexpr std::size_t mostScripts = 3;
    Evidence &evidence = repeater.evidence;
    const auto resetOf = [](const Run *run) { return Run{{run->script.reset}, {run->turns.front()}}; };
    const auto beginsOtherwise = [&](const Run *run) {
        return repeater.firstDivergence(resetOf(repeater.played.front()), resetOf(run)).has_value();
    };
    if (std::ranges::any_of(repeater.played, beginsOtherwise))
        return true;
    std::vector<const Run *> runs = repeater.longest(mostScripts);
    runs.push_back(*std::ranges::max_element(repeater.played, {}, &Run::total));
    for (std::uint64_t other = evidence.runs.size(); const Run *run : std::as_const(runs)) {
        Script script = run->upTo(Repeater::longestScript);
        script.reset["seed"] = ++other;
        if (!evidence.isOutOfTime() && repeater.firstDivergence(*run, evidence.player.play(script)))
            return true;
    }
    return false;
}

/// Episodes that agree prove nothing if the randomness never showed in them.
void doubtUnseenRandomness(const Repeater &repeater)
{
    Evidence &evidence = repeater.evidence;
    const QString line = evidence.survey.find(Survey::Landmark::Randomness);
    if (line.isEmpty() || !evidence.player.description().takesSeed() || hasMember(evidence.reset, "seed")
        || showsSeed(repeater))
        return;
    const QString reason = "The source draws at random, but nothing that was sampled depends on the seed.";
    if (ignoresSeed(evidence))
        evidence.builder.warn(Check::SeedControl,
                              finding(reason + " The reset makes no use of it.",
                                      "Draw from a generator that the reset seeds. Then save an episode that "
                                      "shows the draw as a test.",
                                      line));
    evidence.builder.skip({Check::SeedControl, Check::Determinism, Check::ProcessDeterminism}, reason);
}

} // namespace

/// Replays the episodes in reverse order, so that each follows another episode than it did at first.
void checkReplays(Repeater &repeater)
{
    Evidence &evidence = repeater.evidence;
    constexpr int mostSteps = 400;
    if (repeater.isNoisy)
        return evidence.builder.skip({Check::SeedControl, Check::Determinism, Check::ProcessDeterminism},
                                     "The manifest says that the environment is not deterministic.");
    std::optional<DivergentRuns> found;
    MaskedTurns masked;
    int steps = 0;
    {
        PlayedSession session(evidence.player);
        // One episode is played again however slow the steps are.
        const auto mayGoOn = [&](int most) {
            return !found && steps < most
                   && (!evidence.isOutOfTime() || (steps == 0 && !evidence.player.loss()));
        };
        const auto replay = [&](const Run &run) {
            const Run again = session.play(run.upTo(mostSteps / 4));
            steps += again.stepCount();
            found = repeater.firstDivergence(run, again);
            addMaskedTurns(masked, run, again, repeater.ignored);
        };
        auto rest = repeater.played.end();
        while (rest != repeater.played.begin() && mayGoOn(mostSteps))
            replay(**--rest);
        // Only the earliest episodes were played before a flag or a cache of the process was set.
        const int mostWithEarliest = steps + mostSteps / 4;
        for (auto run = repeater.played.begin(); run != rest && mayGoOn(mostWithEarliest); ++run)
            replay(**run);
    }
    if (found)
        diagnoseReplay(repeater, *found);
    // Now and then a random id has only digits.
    else if (masked.doubtful.size() > 1 && 2 * std::ssize(masked.doubtful) > masked.differing)
        warnOfNumbers(evidence, masked.doubtful.front());
    if (steps == 0)
        return;
    if (!found)
        doubtUnseenRandomness(repeater);
    // The divergence may have been reported under another check, or under one that is turned off.
    const QString reason = "The episodes already differ for another reason.";
    if (found)
        evidence.builder.skip({Check::Determinism}, reason);
    if (found && found->divergence.step == 0)
        evidence.builder.skip({Check::SeedControl}, reason);
    evidence.builder.pass(Check::SeedControl);
    evidence.builder.pass(Check::Determinism, counted(steps, "step") + " played again.");
}

void checkOtherProcess(Repeater &repeater)
{
    Evidence &evidence = repeater.evidence;
    constexpr std::size_t mostScripts = 6;
    if (repeater.isNoisy || repeater.isCarriedOver)
        return evidence.builder.skip({Check::ProcessDeterminism},
                                     "The environment is not deterministic within one process.");
    if (!evidence.builder.wants(Check::ProcessDeterminism) || repeater.played.empty() || !hasTwin(evidence))
        return;
    for (const Run *run : repeater.longest(mostScripts)) {
        const Script script = run->upTo(Repeater::longestScript);
        if (!repeater.firstDivergence(*run, evidence.player.play(script, EnvUnderTest::Copy::Twin)))
            continue;
        if (const auto found = repeater.shortestDivergence(script, repeater.fresh(),
                                                           repeater.fresh(EnvUnderTest::Copy::Twin))) {
            return repeater.report(Check::ProcessDeterminism, *found, "in one process", "in another",
                                   "Look for the order of a set, hash() of a text, random numbers drawn "
                                   "on import, or a global that the first episode sets. Sort the set, and "
                                   "draw from a generator that the reset seeds.",
                                   evidence.survey.find(R"(^[^#\n]*\b(hash|set|listdir|glob|getpid)\()"));
        }
        // The copies agree now, so the episode may have left in the new one what the old one had already.
        if (evidence.isOutOfTime())
            return;
        evidence.player.launch(EnvUnderTest::Copy::Twin);
        if (!hasTwin(evidence))
            return;
        if (const auto found =
                repeater.compare(script, repeater.fresh(EnvUnderTest::Copy::Twin), repeater.fresh())) {
            evidence.builder.skip({Check::ProcessDeterminism},
                                  "The environment is not deterministic within one process.");
            return repeater.reportLeftInProcess(*found, "in a new process", "after more episodes");
        }
    }
    if (!evidence.isOutOfTime())
        evidence.builder.pass(Check::ProcessDeterminism);
}

} // namespace es
