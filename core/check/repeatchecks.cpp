#include "playchecks.h"
#include "variation.h"

#include "core/base/text.h"

namespace es {
namespace {

using Landmark = Survey::Landmark;

/// One way to play a script: on a new session, after another episode, beside another session.
using Circumstance = std::function<Run(const Script &)>;

struct Contrast
{
    Run one;
    Run other;
    Variation variation;
};

QString listed(const QString &heading, const Script &script)
{
    QStringList lines{heading, "reset: " + jsonText(script.reset)};
    for (const Json &action : script.actions)
        lines.append("step: " + jsonText(action));
    return lines.join('\n');
}

class RepeatChecks
{
public:
    explicit RepeatChecks(Evidence &evidence)
        : m_evidence(evidence),
          m_ledger(evidence.ledger),
          m_player(evidence.player),
          m_ignored(evidence.project ? evidence.project->ignored : QStringList()),
          m_isNoisy(!evidence.declared.isDeterministic)
    {
        for (const std::vector<Run> *runs : {&evidence.runs, &evidence.kept}) {
            for (const Run &run : *runs) {
                if (run.stepCount() > 0 && !(run.mishap && run.mishap->kind == Mishap::Kind::Hang))
                    m_played.push_back(&run);
            }
        }
    }

    void run()
    {
        if (m_isNoisy)
            m_ledger.skip({Check::SeedControl, Check::Determinism, Check::ProcessDeterminism},
                          "The manifest says that it is not deterministic.");
        else
            checkReplays();
        if (!m_evidence.isOutOfTime() && m_ledger.wants(Check::EpisodeIsolation)
            && !m_ledger.hasFailed(Check::EpisodeIsolation))
            checkLeftovers();
        if (!m_evidence.isOutOfTime() && m_ledger.wants(Check::SessionIsolation)
            && !m_ledger.hasFailed(Check::SessionIsolation))
            checkSessions();
    }

    void checkOtherProcess()
    {
        constexpr std::size_t mostScripts = 6;
        if (m_isNoisy || m_isCarriedOver)
            return m_ledger.skip({Check::ProcessDeterminism},
                                 "It does not repeat itself within one process.");
        if (!m_ledger.wants(Check::ProcessDeterminism) || !hasTwin())
            return;
        for (const Run *run : longest(mostScripts)) {
            const Script script = run->upTo(longestScript);
            if (!firstContrast(*run, m_player.play(script, Subject::Copy::Twin)))
                continue;
            if (const auto found = contrast(script, fresh(), fresh(Subject::Copy::Twin))) {
                return report(
                    Check::ProcessDeterminism, *found, "in one process", "in another",
                    "Look for the order of a set, hash() of a text, or chance drawn on import. Sort the set, "
                    "and draw from a generator that the reset seeds.",
                    m_evidence.survey.find(R"(^[^#\n]*\b(hash|set|listdir|glob|getpid)\()"));
            }
        }
        if (!m_evidence.isOutOfTime())
            m_ledger.pass(Check::ProcessDeterminism);
    }

private:
    static constexpr qint64 longestScript = 40;

    /// They have the most to show.
    std::vector<const Run *> longest(std::size_t most) const
    {
        std::vector<const Run *> runs = m_played;
        std::ranges::stable_sort(runs, std::greater(), &Run::stepCount);
        runs.resize(std::min(most, runs.size()));
        return runs;
    }

    std::vector<Script> scripts(std::size_t most, qint64 steps) const
    {
        std::vector<Script> chosen;
        std::ranges::transform(longest(most), std::back_inserter(chosen),
                               [steps](const Run *run) { return run->upTo(steps); });
        return chosen;
    }

    Circumstance fresh(Subject::Copy copy = Subject::Copy::Main) const
    {
        return [this, copy](const Script &script) { return m_player.play(script, copy); };
    }

    Circumstance after(Script earlier) const
    {
        return [this, earlier = std::move(earlier)](const Script &script) {
            PlayedSession session(m_player);
            session.play(earlier);
            return session.play(script);
        };
    }

    std::optional<Contrast> firstContrast(Run one, Run other) const
    {
        const std::vector<Variation> found = variations(one, other, m_ignored, 1);
        return found.empty() ? std::nullopt
                             : std::optional(Contrast{std::move(one), std::move(other), found.front()});
    }

    /// Where chance plays a part, a difference counts only if it comes out the same each time.
    std::optional<Contrast> compare(const Script &script, const Circumstance &first,
                                    const Circumstance &second) const
    {
        constexpr int repeats = 12;
        constexpr std::size_t mostVariations = 200;
        Run one = first(script);
        Run other = second(script);
        std::vector<Variation> steady = variations(one, other, m_ignored, m_isNoisy ? mostVariations : 1);
        for (int repeat = 0; m_isNoisy && repeat < repeats && !steady.empty(); ++repeat) {
            const std::vector<Variation> again =
                m_evidence.isOutOfTime()
                    ? std::vector<Variation>()
                    : variations(first(script), second(script), m_ignored, mostVariations);
            std::erase_if(steady, [&](const Variation &each) {
                return std::ranges::none_of(again, std::bind_front(&Variation::isSame, each));
            });
        }
        return steady.empty() ? std::nullopt
                              : std::optional(Contrast{std::move(one), std::move(other), steady.front()});
    }

    Contrast shrunk(Contrast found, const Circumstance &first, const Circumstance &second) const
    {
        const auto cut = [](const Contrast &contrast) {
            return (contrast.one.turns.size() > contrast.other.turns.size() ? contrast.one : contrast.other)
                .upTo(contrast.variation.step);
        };
        m_evidence.shrunk(
            cut(found),
            [&](Script &script) {
                const std::optional<Contrast> again = compare(script, first, second);
                if (again)
                    script = cut(found = *again);
                return again.has_value();
            },
            m_isNoisy ? 5 : 60);
        return found;
    }

    std::optional<Contrast> contrast(const Script &script, const Circumstance &first,
                                     const Circumstance &second) const
    {
        const std::optional<Contrast> found =
            m_evidence.isOutOfTime() ? std::nullopt : compare(script, first, second);
        return found ? std::optional(shrunk(*found, first, second)) : std::nullopt;
    }

    void report(Check check, Contrast found, const QString &one, const QString &other, const QString &fix,
                const QString &place, const QString &details = {})
    {
        const Landmark landmark = check == Check::Determinism ? Landmark::Step : Landmark::Reset;
        Finding made =
            finding(found.variation.summary(one, other), fix,
                    place.isEmpty() ? m_evidence.placeOf(landmark, found.variation.difference.path) : place);
        for (Run *run : {&found.one, &found.other})
            run->turns.resize(std::min<std::size_t>(run->turns.size(), found.variation.step + 1));
        made.details = details;
        made.episode = found.one.turns.empty() ? nullptr : m_evidence.episodeOf(found.one);
        made.contrast = found.other.turns.empty() ? nullptr : m_evidence.episodeOf(found.other);
        m_ledger.fail(check, made);
    }

    bool hasTwin()
    {
        const std::optional<Problem> failure = m_ledger.wants(Check::ProcessDeterminism)
                                                   ? m_player.awaitStart(Subject::Copy::Twin).failure
                                                   : Problem();
        if (failure)
            m_ledger.skip({Check::ProcessDeterminism},
                          "A second copy does not start. " + failure->error.message);
        return !failure;
    }

    /// In the opposite order, so that each follows another episode than it did at first.
    void checkReplays()
    {
        constexpr int mostSteps = 400;
        std::optional<Contrast> found;
        MaskedTurns masked;
        int steps = 0;
        {
            PlayedSession session(m_player);
            for (auto run = m_played.rbegin();
                 run != m_played.rend() && !found && steps < mostSteps && !m_evidence.isOutOfTime(); ++run) {
                Script script = (*run)->script;
                script.actions.resize(std::min<std::size_t>(script.actions.size(), mostSteps / 4));
                const Run again = session.play(script);
                steps += again.stepCount();
                found = firstContrast(**run, again);
                addMaskedTurns(masked, **run, again, m_ignored);
            }
        }
        if (found)
            diagnose(*found);
        // Now and then a random id has only digits.
        else if (masked.doubtful.size() > 1 && 2 * std::ssize(masked.doubtful) > masked.differing)
            warnOfNumbers(masked.doubtful.front());
        if (steps == 0)
            return;
        if (m_isCarriedOver || m_ledger.hasFailed(Check::SeedControl))
            m_ledger.skip({Check::Determinism}, "Its episodes differ for another reason already.");
        m_ledger.pass(Check::SeedControl);
        m_ledger.pass(Check::Determinism, counted(steps, "step") + " played again.");
    }

    void warnOfNumbers(const Variation &variation)
    {
        m_ledger.warn(
            variation.step == 0 ? Check::SeedControl : Check::Determinism,
            finding(
                variation.summary("one time", "the next") + " That may be an id or a time.",
                "If it is, list it under envstudio.ignore in the manifest. If it is chance, draw it from a "
                "generator that the reset seeds.",
                m_evidence.placeOf(Landmark::Chance, variation.difference.path)));
    }

    void diagnose(const Contrast &first)
    {
        constexpr int tries = 4;
        const Script script = first.other.script;
        std::optional<Contrast> found;
        for (int attempt = 0; attempt < tries && !found; ++attempt)
            found = compare(script, fresh(), fresh());
        if (found && outlastsSessions()) {
            m_isCarriedOver = true;
            return report(
                Check::EpisodeIsolation, shrunk(*found, fresh(), fresh()), "at first", "after more episodes",
                "Earlier episodes leave something in the process: a global, a class's attribute, a default "
                "argument or a shared list. Make or copy it in the reset.",
                m_evidence.survey.find(Landmark::SharedData));
        }
        if (found)
            return reportChance(shrunk(*found, fresh(), fresh()));
        found = contrast(script, fresh(), after({script.reset}));
        if (found) {
            m_isCarriedOver = true;
            m_ledger.skip({Check::EpisodeIsolation}, "The seed does not decide the episode.");
            return report(
                Check::SeedControl, *found, "on a session's first reset", "on its second",
                seedAdvice()
                    + "Let each reset make a new generator from its seed, and choose the task with that.",
                {});
        }
        checkLeftovers(script);
        m_isCarriedOver = true;
        if (!m_ledger.hasFailed(Check::EpisodeIsolation))
            report(Check::EpisodeIsolation, first, "after some episodes", "after others",
                   "Set every attribute that a step or a reset changes in the reset.", {});
    }

    bool ignoresSeed() const
    {
        return !m_player.description().takesSeed()
               || member(m_evidence.survey.environment().second, "ignores_seed") == true;
    }

    bool isInReset(const QString &place) const
    {
        const auto [file, described] = m_evidence.survey.environment();
        const Json &methods = member(described, "methods");
        const Json line = place.section(':', -1).toInt();
        return place.section(':', 0, -2) == m_evidence.survey.pathOf(file) && member(methods, "reset") < line
               && std::ranges::none_of(
                   methods, [&](const Json &start) { return start > methods["reset"] && start <= line; });
    }

    QString seedAdvice() const { return ignoresSeed() ? "The reset uses no seed: let it take one. " : ""; }

    /// The first episode of a new process is always the same, and later ones are not.
    bool outlastsSessions()
    {
        constexpr int tries = 3;
        const Run &baseline = m_evidence.runs.front();
        if (baseline.turns.empty() || !hasTwin()
            || firstContrast(baseline, m_player.play(baseline.script, Subject::Copy::Twin)))
            return false;
        // Chance alone would repeat it here as readily as there.
        for (int attempt = 0; attempt < tries; ++attempt) {
            if (!firstContrast(baseline, m_player.play(baseline.script)))
                return false;
        }
        return true;
    }

    void reportChance(const Contrast &found)
    {
        m_isNoisy = true;
        const QString line = m_evidence.survey.find(Landmark::Chance);
        // Without a seed to use, the reset is where to begin.
        const bool isAtReset = found.variation.step == 0;
        report(isAtReset ? Check::SeedControl : Check::Determinism, found, "one time", "the next",
               seedAdvice()
                   + "Draw all chance from one generator that the reset seeds. Or say in the manifest, under "
                     "envstudio, \"deterministic: false\" or \"ignore: [PATH]\".",
               isAtReset && ignoresSeed() && !isInReset(line) ? QString() : line);
    }

    void checkLeftovers(const std::optional<Script> &suspect = {})
    {
        constexpr std::size_t mostEarlier = 3;
        constexpr qint64 steps = 10;
        std::vector<Script> earlier = scripts(mostEarlier, longestScript);
        const auto best = std::ranges::max_element(m_played, {}, &Run::total);
        if (best == m_played.end())
            return;
        earlier.push_back((*best)->upTo(longestScript));
        for (Script last : earlier) {
            const Script script = suspect.value_or(scripts(1, steps).front());
            std::optional<Contrast> found = contrast(script, after({last.reset}), after(last));
            if (!found)
                continue;
            last = m_evidence.shrunk(
                last,
                [&](Script &shorter) {
                    const std::optional<Contrast> again = compare(found->one.upTo(found->variation.step),
                                                                  after({shorter.reset}), after(shorter));
                    found = again ? again : found;
                    return again.has_value();
                },
                m_isNoisy ? 2 : 30);
            m_isCarriedOver = true;
            return report(Check::EpisodeIsolation, *found, "if the last episode took no step",
                          compose("if it took %1", counted(std::ssize(last.actions), "step")),
                          "Set every attribute that a step changes in the reset.", {},
                          listed("The episode before it:", last));
        }
        if (!suspect && !m_evidence.isOutOfTime())
            m_ledger.pass(Check::EpisodeIsolation);
    }

    /// The other session resets after ours, and steps before each of our steps.
    Circumstance beside(Script other) const
    {
        return [this, other = std::move(other)](const Script &script) {
            PlayedSession ours(m_player);
            PlayedSession theirs(m_player);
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

    void checkSessions()
    {
        constexpr qint64 steps = 12;
        const std::vector<Script> chosen = scripts(2, steps);
        if (chosen.empty())
            return;
        // What a process carries over differs each time, as chance does.
        m_isNoisy = m_isNoisy || m_isCarriedOver;
        Script other{m_evidence.resetFor(m_evidence.runs.size()), chosen.back().actions};
        std::ranges::rotate(other.actions, other.actions.begin() + 1);
        std::optional<Contrast> found = contrast(chosen.front(), fresh(), beside(other));
        if (!found)
            return m_evidence.isOutOfTime() ? void() : m_ledger.pass(Check::SessionIsolation);
        // One of its steps may be what counts, while ours only waited for that.
        if (const auto step = static_cast<std::size_t>(found->variation.step);
            step > 1 && step < found->one.turns.size()) {
            const Script brief{other.reset, {other.actions[(step - 1) % other.actions.size()]}};
            if (auto shorter = compare({found->one.script.reset, {found->one.turns[step].input}}, fresh(),
                                       beside(brief)))
                std::tie(found, other) = std::pair(shorter, brief);
        }
        other.actions.resize(std::min<std::size_t>(other.actions.size(), found->variation.step));
        report(Check::SessionIsolation, *found, "when it plays alone", "beside another session",
               "Sessions share something: a global, a class's attribute, one instance, or the generator that "
               "random.seed() sets. Keep it in self, as in self.random = Random(seed).",
               m_evidence.survey.find(Landmark::SharedData),
               listed("The other session, in turn with it:", other));
    }

    Evidence &m_evidence;
    Ledger &m_ledger;
    Player &m_player;
    const QStringList m_ignored;
    std::vector<const Run *> m_played;
    bool m_isNoisy;
    /// An episode depends on those before it.
    bool m_isCarriedOver = false;
};

} // namespace

void checkRepeats(Evidence &evidence, const std::function<void()> &meanwhile)
{
    RepeatChecks checks(evidence);
    checks.run();
    meanwhile();
    checks.checkOtherProcess();
}

} // namespace es
