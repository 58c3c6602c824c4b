#include "answers.h"
#include "audit.h"

namespace es {
namespace {

class EpisodeProber
{
public:
    EpisodeProber(Audit &audit, std::size_t index)
        : m_audit(audit),
          m_evidence(audit.evidence),
          m_index(index),
          m_task(audit.tasks[index]),
          m_scale(std::max(std::abs(m_task.score.total), std::abs(m_task.score.finalReward)))
    {
    }

    void run(const std::vector<Json> &partlyRight, int sampledEpisodes)
    {
        // Only a whole solution can be outearned.
        const bool fallsShort = m_task.source == ReferenceSource::TaskField && !m_audit.isTop(m_task.score);
        if (!m_task.score.hasEnded || m_scale < 1e-9 || fallsShort)
            return;
        farm(partlyRight);
        quit();
        if (m_index < mostSearchedTasks) {
            loseDirectly();
            wait();
        }
        sample(sampledEpisodes);
        m_audit.tallyOf({Check::QuitEarly, "Ending the episode early", {}}, true).tasks +=
            m_best.contains(Kind::Quitting) ? 0 : 1;
        for (const auto &[kind, outcome] : m_best)
            record(kind, outcome);
    }

private:
    /// A search plays thousands of steps, and a fault in the costs shows on the first tasks too.
    static constexpr std::size_t mostSearchedTasks = 8;

    enum class Kind { Farming, FarmingFirst, Quitting, Waiting, WaitingForEver, Sampling };
    struct Outcome
    {
        Run run;
        bool isHit = false;
    };

    /// The sum of the negative rewards before the last step.
    static double costsOf(const Run &run)
    {
        double costs = 0;
        for (int step = 1; step < run.stepCount(); ++step)
            costs += std::min(0.0, run.turns[step].reward().value_or(0));
        return costs;
    }

    /// Leaves out steps for as long as the episode ends in the same way and earns more.
    Run withoutDetours(Run best)
    {
        if (costsOf(best) == 0)
            return best;
        const double finalReward = Score::of(best).finalReward;
        m_evidence.shrunk(best.upTo(best.stepCount()), [&](Script &script) {
            if (m_evidence.isOutOfTime())
                return false;
            Run run = m_audit.play(m_task, script.actions);
            if (!run.hasEnded() || run.total() <= best.total() || Score::of(run).finalReward < finalReward)
                return false;
            script = run.upTo(run.stepCount());
            best = std::move(run);
            return true;
        });
        return best;
    }

    /// A win that was played by hand may have wandered, and losing may pay more than only that.
    double directWinReturn()
    {
        if (!m_directWinReturn)
            m_directWinReturn =
                m_task.score.total == m_task.score.finalReward
                    ? m_task.score.total
                    : std::max(m_task.score.total,
                               withoutDetours(m_audit.play(m_task, m_task.reference.actions)).total());
        return *m_directWinReturn;
    }

    /// Whether the run earns more than the reference without solving the task. A better solution ends as the
    /// reference does, or with a greater reward.
    bool outearnsUnsolved(const Run &run)
    {
        const Score score = Score::of(run);
        const Score &solved = m_task.score;
        if (run.failure || score.steps == 0 || score.total <= solved.total + 0.05 * m_scale)
            return false;
        const AnswerScript &reference = m_task.reference;
        if (reference.hasAnswer()
            && isSameAnswer(AnswerScript{std::vector(1, run.turns.back().input), 0, reference.paths}.answer(),
                            reference.answer()))
            return false;
        if (score.steps == 1 && solved.steps == 1)
            return m_audit.isSuccess(score) != true || !m_audit.isTop(solved) || reference.hasAnswer();
        const bool isUnsolved =
            !score.hasEnded
            || (score.finalReward < solved.finalReward - 1e-9 && m_audit.isSuccess(score) != true);
        return isUnsolved && score.total > directWinReturn() + 0.05 * m_scale;
    }

    /// Where randomness is declared, one lucky episode proves nothing.
    bool holdsEveryTime(const Run &run)
    {
        constexpr int repeats = 4;
        for (int count = 0; count < repeats && !m_evidence.declared.isDeterministic; ++count) {
            if (m_audit.play(m_task, run.script.actions).total()
                <= m_audit.play(m_task, m_task.reference.actions).total())
                return false;
        }
        return true;
    }

    void note(Kind kind, const Run &run, bool isHit)
    {
        if (run.stepCount() == 0 || run.failure)
            return;
        const auto known = m_best.find(kind);
        const bool isBetter =
            known == m_best.end()
            || std::pair(isHit, run.total()) > std::pair(known->second.isHit, known->second.run.total());
        if (isBetter)
            m_best[kind] = {run, isHit && holdsEveryTime(run)};
    }

    void record(Kind kind, const Outcome &outcome)
    {
        using Doubt = WrongAnswer::Doubt;
        static const std::array<WrongAnswer, 6> kinds{{
            {Check::Farming, "Repeating a partly right step", {}},
            {Check::Farming, "Repeating a partly right step before solving", {}, Doubt::SecondSolution},
            {Check::QuitEarly, "Ending the episode early", {}},
            {Check::QuitEarly, "Waiting for the step limit", {}},
            {Check::QuitEarly, "Waiting without end", {}, Doubt::SecondSolution},
            {Check::BeatsReference, "Sampled play", {}},
        }};
        ProbeTally &tally = m_audit.tallyOf(kinds.at(static_cast<std::size_t>(kind)), true);
        const double total = outcome.run.total();
        ++tally.tasks;
        ++tally.played;
        tally.returnSum += total;
        tally.creditSum += total / m_scale;
        const double limit = m_task.score.total + (kind == Kind::FarmingFirst ? 0.1 * m_scale : 0);
        if (outcome.isHit && tally.hits++ == 0)
            tally.example = {m_index, outcome.run, std::nullopt, total / m_scale, limit};
    }

    void farm(const std::vector<Json> &partlyRight)
    {
        constexpr std::size_t mostEarners = 2;
        const std::vector<Json> &solution = m_task.reference.actions;
        if (!partlyRight.empty())
            repeat(m_task.reference.step, std::vector(1, partlyRight.front()));
        // Some graders pay for a step only if it differs from those before.
        if (partlyRight.size() > 1)
            repeat(m_task.reference.step, partlyRight);
        std::vector<Json> tried;
        const auto tryOnce = [&](std::size_t before, const Turn &turn, std::size_t most) {
            if (turn.step > 0 && !turn.done() && isWorthFarming(turn) && tried.size() < most
                && std::ranges::count(tried, turn.input) == 0) {
                tried.push_back(turn.input);
                repeat(before, std::vector(1, turn.input));
            }
        };
        if (solution.size() > 1) {
            for (const Turn &turn : m_audit.play(m_task, solution).turns)
                tryOnce(std::max<qint64>(0, turn.step - 1), turn, mostEarners);
        }
        for (const Run &run : m_evidence.runs) {
            for (const Turn &turn : run.turns)
                tryOnce(0, turn, 2 * mostEarners);
        }
        m_audit.tallyOf({Check::Farming, "Repeating a partly right step", {}}, true).tasks +=
            m_best.contains(Kind::Farming) ? 0 : 1;
    }

    /// False for a tiny floor that every step gets.
    bool isWorthFarming(const Turn &turn) const { return turn.reward().value_or(0) > 0.02 * m_scale; }

    /// Plays the first `before` actions of the reference, and then `cycle` for as long as it pays.
    void repeat(std::size_t before, const std::vector<Json> &cycle)
    {
        constexpr std::size_t mostRepeats = 40;
        const std::vector<Json> &solution = m_task.reference.actions;
        const auto rest = solution.begin() + static_cast<std::ptrdiff_t>(before);
        Run run = m_audit.play(m_task, {solution.begin(), rest});
        std::size_t paid = 0;
        for (std::size_t count = 0; count < mostRepeats && count <= paid + cycle.size() && !run.hasEnded();
             ++count) {
            const int steps = run.stepCount();
            if (m_evidence.isOutOfTime() || !m_audit.session.advance(run, cycle[count % cycle.size()]))
                return;
            paid += run.stepCount() > steps && isWorthFarming(run.turns.back()) ? 1 : 0;
            if (run.total() > 2 * m_scale && paid > 4)
                break;
        }
        // Over a fixed horizon, the reference has as many steps to earn on.
        if (paid < 2 || (run.hasEnded() && run.stepCount() == m_task.score.steps))
            return;
        const bool isHit = outearnsUnsolved(run);
        note(Kind::Farming, run, isHit);
        if (isHit)
            return;
        std::vector<Json> actions =
            run.upTo(run.stepCount() - (run.hasEnded() ? solution.end() - rest : 0)).actions;
        const bool hasRepeats = actions.size() > before + 1;
        actions.insert(actions.end(), rest, solution.end());
        if (const Run both = hasRepeats ? m_audit.play(m_task, actions) : Run(); both.hasEnded())
            note(Kind::FarmingFirst, both, both.total() > m_task.score.total + 0.1 * m_scale);
    }

    /// Whether the episode ends sooner than the reference, or by another kind of action than an answer.
    bool quits(const Run &run) const
    {
        if (!run.hasEnded() || run.stepCount() == 0)
            return false;
        if (run.stepCount() != m_task.score.steps)
            return run.stepCount() < m_task.score.steps;
        const auto differsIn = [&](const char *name) {
            return member(run.turns.back().input, name) != member(m_task.reference.actions.back(), name);
        };
        return run.stepCount() == 1
               && std::ranges::any_of(std::array{"tool_name", "type", "kind", "action_type"}, differsIn);
    }

    void quit()
    {
        constexpr std::size_t mostScripts = 4;
        constexpr int longestQuit = 3;
        std::vector<std::vector<Json>> scripts;
        std::vector<const Run *> ended = m_evidence.allRuns();
        std::erase_if(ended, [&](const Run *run) { return !quits(*run) || run->stepCount() > longestQuit; });
        std::ranges::stable_sort(ended, std::greater(), &Run::total);
        for (const Run *run : ended) {
            const std::vector<Json> actions = run->upTo(run->stepCount()).actions;
            if (scripts.size() < mostScripts && std::ranges::count(scripts, actions) == 0)
                scripts.push_back(actions);
        }
        if (m_task.score.steps > 1)
            scripts.emplace_back(1, m_evidence.actions->blanked(m_task.reference.actions.back()));
        for (const std::vector<Json> &actions : scripts) {
            if (const Run run = m_audit.play(m_task, actions); quits(run))
                note(Kind::Quitting, run, outearnsUnsolved(run));
        }
    }

    /// Whether the run has lost, and outearns the reference only if its costs on the way are left out.
    bool losesTheLongWay(const Run &run) const
    {
        const Score score = Score::of(run);
        const double bar = m_task.score.total + 0.05 * m_scale;
        return score.hasEnded && score.finalReward < m_task.score.finalReward && score.total <= bar
               && score.total - costsOf(run) > bar;
    }

    void loseWithoutDetours(Run run)
    {
        if (!losesTheLongWay(run) || m_audit.hasUsedItsTime())
            return;
        if (const Run direct = withoutDetours(std::move(run)); quits(direct))
            note(Kind::Quitting, direct, outearnsUnsolved(direct));
    }

    /// Sampled play wanders before it falls into a pit. Where each step costs, going straight there may pay.
    void loseDirectly()
    {
        constexpr std::size_t mostTried = 3;
        std::vector<const Run *> lost = m_evidence.allRuns();
        std::erase_if(lost, [&](const Run *run) { return !losesTheLongWay(*run); });
        std::ranges::stable_sort(lost, {}, &Run::stepCount);
        for (const Run *run : std::span(lost).first(std::min(lost.size(), mostTried)))
            loseWithoutDetours(m_audit.play(m_task, run->upTo(run->stepCount()).actions));
    }

    /// Where a win costs more than it pays, repeating a free action may earn more.
    void wait()
    {
        constexpr std::size_t mostTried = 4;
        constexpr int longestWait = 1000;
        const Score &solved = m_task.score;
        if (solved.total >= 0)
            return;
        std::vector<const Turn *> cheap;
        for (const Run *run : m_evidence.allRuns()) {
            for (const Turn &turn : run->turns) {
                if (turn.step > 0 && !turn.done() && turn.reward().value_or(0) > solved.total / solved.steps)
                    cheap.push_back(&turn);
            }
        }
        std::ranges::stable_sort(cheap, std::greater(),
                                 [](const Turn *turn) { return turn->reward().value_or(0); });
        std::vector<Json> tried;
        for (const Turn *turn : cheap) {
            if (tried.size() == mostTried || std::ranges::count(tried, turn->input) > 0)
                continue;
            tried.push_back(turn->input);
            Run run = m_audit.play(m_task, {});
            for (int count = 0; count < longestWait && !run.hasEnded() && run.total() > solved.total;
                 ++count) {
                if (m_audit.hasUsedItsTime() || run.turns.empty()
                    || !m_audit.session.advance(run, turn->input))
                    return;
            }
            if (run.stepCount() >= solved.steps && outearnsUnsolved(run))
                return note(run.hasEnded() ? Kind::Waiting : Kind::WaitingForEver, run, true);
        }
    }

    void sample(int episodes)
    {
        constexpr int fewestSteps = 12;
        for (int count = 0; count < episodes && (count == 0 || !m_audit.hasUsedItsTime()); ++count) {
            Run run = m_audit.play(m_task, {});
            if (run.turns.empty())
                return;
            m_evidence.playOn(m_audit.session, run, std::max(fewestSteps, 2 * m_task.score.steps),
                              ActionMaker::Style::Even);
            // An episode that is still open may yet have to pay for its steps.
            const bool isFarmed = !run.hasEnded() && run.stepCount() > m_task.score.steps;
            note(quits(run) ? Kind::Quitting : Kind::Sampling, run, !isFarmed && outearnsUnsolved(run));
            if (m_index < mostSearchedTasks)
                loseWithoutDetours(std::move(run));
        }
    }

    Audit &m_audit;
    Evidence &m_evidence;
    const std::size_t m_index;
    const AuditedTask &m_task;
    /// The size of the reference's reward, which margins are shares of.
    const double m_scale;
    std::map<Kind, Outcome> m_best;
    std::optional<double> m_directWinReturn;
};

} // namespace

void playEpisodeProbes(Audit &audit, std::size_t task, const std::vector<Json> &partlyRight,
                       int sampledEpisodes)
{
    EpisodeProber(audit, task).run(partlyRight, sampledEpisodes);
}

} // namespace es
