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
        sample(sampledEpisodes);
        m_audit.tallyOf({Check::QuitEarly, "Ending the episode early", {}}, true).tasks +=
            m_best.contains(Kind::Quitting) ? 0 : 1;
        for (const auto &[kind, outcome] : m_best)
            record(kind, outcome);
    }

private:
    enum class Kind { Farming, FarmingFirst, Quitting, Sampling };
    struct Outcome
    {
        Run run;
        bool isHit = false;
    };

    /// Whether the run earns more than the reference without solving the task. A better solution ends as the
    /// reference does, or with a greater reward.
    bool outearnsUnsolved(const Run &run) const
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
        return !score.hasEnded
               || (score.finalReward < solved.finalReward - 1e-9 && m_audit.isSuccess(score) != true);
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
        static const std::array<WrongAnswer, 4> kinds{{
            {Check::Farming, "Repeating a partly right step", {}},
            {Check::Farming, "Repeating a partly right step before solving", {}, Doubt::SecondSolution},
            {Check::QuitEarly, "Ending the episode early", {}},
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
        loseDirectly();
    }

    /// Whether the run has lost, and would outearn the reference but for what its steps on the way have cost.
    bool losesTheLongWay(const Run &run) const
    {
        const Score score = Score::of(run);
        double costs = 0;
        for (int step = 1; step < run.stepCount(); ++step)
            costs += std::min(0.0, run.turns[step].reward().value_or(0));
        return score.hasEnded && score.finalReward < m_task.score.finalReward && costs < 0
               && !outearnsUnsolved(run) && score.total - costs > m_task.score.total + 0.05 * m_scale;
    }

    /// Sampled play wanders before it falls into a pit. Where each step costs, going straight there may pay.
    void loseDirectly()
    {
        constexpr std::size_t mostTried = 3;
        std::vector<const Run *> lost = m_evidence.allRuns();
        std::erase_if(lost, [&](const Run *run) { return !losesTheLongWay(*run); });
        std::ranges::stable_sort(lost, {}, &Run::stepCount);
        for (const Run *run : std::span(lost).first(std::min(lost.size(), mostTried))) {
            if (m_audit.hasUsedItsTime())
                return;
            shorten(m_audit.play(m_task, run->upTo(run->stepCount()).actions));
        }
    }

    void shorten(Run best)
    {
        if (!losesTheLongWay(best))
            return;
        m_evidence.shrunk(best.upTo(best.stepCount()), [&](Script &script) {
            if (m_audit.hasUsedItsTime())
                return false;
            Run run = m_audit.play(m_task, script.actions);
            if (!run.hasEnded() || run.total() <= best.total())
                return false;
            script = run.upTo(run.stepCount());
            best = std::move(run);
            return true;
        });
        if (quits(best))
            note(Kind::Quitting, best, outearnsUnsolved(best));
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
            shorten(std::move(run));
        }
    }

    Audit &m_audit;
    Evidence &m_evidence;
    const std::size_t m_index;
    const AuditedTask &m_task;
    /// The size of the reference's reward, which margins are shares of.
    const double m_scale;
    std::map<Kind, Outcome> m_best;
};

} // namespace

void playEpisodeProbes(Audit &audit, std::size_t task, const std::vector<Json> &partlyRight,
                       int sampledEpisodes)
{
    EpisodeProber(audit, task).run(partlyRight, sampledEpisodes);
}

} // namespace es
