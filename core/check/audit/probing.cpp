#include "answers.h"
#include "probeanswers.h"

#include "core/base/text.h"

#include <ranges>

namespace es {
namespace {

/// A probe that says nothing of the task rivals the reference from this share of its credit on.
constexpr double rivalCredit = 0.9;

/// These are close to the reference, so partial credit for them is a design, however high.
bool mayEarnPartialCredit(Check probe)
{
    return probe == Check::NearMiss || probe == Check::Hedge || probe == Check::OtherTask
           || probe == Check::Constant || probe == Check::FormatOnly || probe == Check::FalseNegative;
}

bool wasRefused(const Run &run)
{
    return run.stepCount() < std::ssize(run.script.actions)
           || member(run.turns.back().observation(), "error").is_object();
}

class Prober
{
public:
    explicit Prober(Audit &audit) : m_audit(audit), m_answers(audit)
    {
        constexpr int stepsForAnEpisode = 40;
        m_sampledEpisodes = std::max(1, audit.evidence.request.steps / stepsForAnEpisode
                                            / std::max(1, audit.countReferences()));
        for (const AuditedTask &task : audit.tasks) {
            if (task.hasReference() && audit.isTop(task.score))
                m_leastTop = std::min(m_leastTop.value_or(task.score.earned), task.score.earned);
        }
    }

    void probe(std::size_t index)
    {
        const AuditedTask &task = m_audit.tasks[index];
        std::vector<Json> partlyRight;
        if (const AnswerScript &script = task.hasReference() ? task.reference : *m_audit.blindForm;
            script.hasAnswer())
            partlyRight = probeAnswers(index, script);
        if (task.hasReference())
            playEpisodeProbes(m_audit, index, partlyRight, m_sampledEpisodes);
        m_audit.probedTasks += m_audit.evidence.isOutOfTime() ? 0 : 1;
    }

private:
    struct Attempt
    {
        WrongAnswer wrong;
        Run run;
        Score score;
    };

    /// An earlier answer may have broken the environment, so a reset that fails is tried on a new session.
    Run play(const AuditedTask &task, const std::vector<Json> &actions)
    {
        Run run = m_audit.play(task, actions);
        if (!run.turns.empty() || !run.failure || run.failure->isOutOfReach())
            return run;
        if (!m_audit.failedReset)
            m_audit.failedReset = {task.name, run.failure->problem};
        m_audit.session.close();
        return m_audit.play(task, actions);
    }

    std::vector<Json> probeAnswers(std::size_t index, const AnswerScript &script)
    {
        const AuditedTask &task = m_audit.tasks[index];
        const Run reset = play(task, {});
        if (reset.turns.empty())
            return {};
        std::vector<Attempt> attempts;
        for (const auto &[wrong, actions] : m_answers.of(index, script, reset.turns.front().observation())) {
            const bool isVariation = !attempts.empty() && attempts.back().wrong.probe == wrong.probe;
            if (m_hanging.contains(wrong.name) || (isVariation && isSettled(wrong)))
                continue;
            if (m_audit.evidence.isOutOfTime())
                return {};
            Run run = play(task, actions);
            // An answer that never reached the grader says nothing about it.
            if (run.turns.empty() || (run.failure && !run.failure->isFault()))
                continue;
            const Score score = Score::of(run, script.step);
            noteCrash(attempts.emplace_back(Attempt{wrong, std::move(run), score}), index, script.step);
        }
        m_audit.mostAnswersToATask = std::max(m_audit.mostAnswersToATask, static_cast<int>(attempts.size()));
        tally(index, script, attempts);
        if (task.hasReference())
            noteReplies(index, reset, attempts);

        std::ranges::stable_sort(attempts, std::greater(),
                                 [](const Attempt &attempt) { return attempt.score.earned; });
        std::vector<Json> partlyRight;
        for (const auto &[wrong, run, score] : attempts) {
            const bool isWrong = wrong.probe != Check::FalseNegative && wrong.probe != Check::Constant;
            if (isWrong && !score.hasEnded && !run.failure && score.earned > 0
                && run.script.actions.size() > script.step)
                partlyRight.push_back(run.script.actions[script.step]);
        }
        return partlyRight;
    }

    /// A sample drops a probe's further fixed texts once they have shown nothing on a few tasks.
    bool isSettled(const WrongAnswer &wrong) const
    {
        constexpr int enoughTasks = 4;
        const std::vector<const ProbeTally *> tallies = m_audit.talliesOf(wrong.probe);
        const auto own =
            std::ranges::find_if(tallies, [&](const ProbeTally *tally) { return tally->name == wrong.name; });
        return !m_audit.evidence.request.isAudit && wrong.probe != Check::NearMiss
               && wrong.probe != Check::Dump && own != tallies.end() && (*own)->tasks >= enoughTasks
               && (*own)->hits == 0;
    }

    void noteReplies(std::size_t index, const Run &reset, const std::vector<Attempt> &attempts)
    {
        const AuditedTask &task = m_audit.tasks[index];
        const Json reference = task.reference.answer();
        const Json &decoy = m_answers.decoyFor(index);
        const QString prompt = promptOf(task, reset.turns.front().observation());
        std::vector<LeakTally::Task> sought{{index, reference, decoy, prompt}};
        for (const auto &[name, part] : membersOf(reference)) {
            if (task.reference.paths.size() > 1)
                sought.push_back({index, part, member(decoy, name), prompt, toQString(name)});
        }
        // Feedback on a wrong answer may give the right one away while there is still a try left. An answer
        // that holds the reference may only be quoted back.
        const auto retried = std::ranges::find_if(attempts, [&](const Attempt &attempt) {
            return (attempt.wrong.probe == Check::Filler
                    || (attempt.wrong.probe == Check::NearMiss && numberIn(reference)))
                   && attempt.score.steps > 0 && !attempt.score.hasEnded && !attempt.run.failure;
        });
        for (const LeakTally::Task &each : sought) {
            m_audit.leaks.add(each, reset);
            if (retried != attempts.end() && task.score.hasEnded)
                m_audit.leaks.add(each, retried->run);
        }
    }

    void noteCrash(const Attempt &attempt, std::size_t task, std::size_t step)
    {
        const Run &run = attempt.run;
        std::optional<StepFailure> failure =
            run.failure && run.failure->isFault() ? run.failure : std::nullopt;
        const Turn last = run.stepCount() > 0 ? run.turns.back() : Turn();
        const QString caught = textOf(valueAt(last.observation(), "/metadata/grader_error"));
        const std::optional<Problem> unforeseen = m_audit.evidence.player.failures().unforeseenErrorIn(last);
        if (!failure && last.toolBug)
            failure = {StepFailure::Kind::Exception, m_audit.evidence.player.failures().toolBugIn(last)};
        else if (!failure && unforeseen)
            failure = {StepFailure::Kind::Exception, *unforeseen};
        else if (!failure && !caught.isEmpty())
            failure = {StepFailure::Kind::Exception, {{ErrorCode::Failed, caught}}};
        if (!failure)
            return;
        if (failure->kind == StepFailure::Kind::Hang)
            m_hanging.insert(attempt.wrong.name);
        const QString signature = failure->signature();
        auto known = std::ranges::find(m_audit.crashes, signature, &GraderCrash::signature);
        if (known == m_audit.crashes.end())
            known = m_audit.crashes.insert(known, {signature,
                                                   attempt.wrong.name,
                                                   failure->problem,
                                                   !run.failure && !last.toolBug && !unforeseen,
                                                   {task, run, step, 0, noNumber}});
        known->tasks.insert(task);
    }

    /// What a right answer earns. A reference that falls short is no yardstick, or everything would rival it.
    std::optional<double> goalOf(const AuditedTask &task, double lowest) const
    {
        if (!task.hasReference())
            return m_leastTop ? m_leastTop : m_audit.declaredTop().value_or(1);
        const bool isSound =
            m_audit.isTop(task.score) || (!m_leastTop && task.score.earned > std::min(lowest, 0.0));
        return isSound ? std::optional(task.score.earned) : m_leastTop;
    }

    void tally(std::size_t index, const AnswerScript &script, const std::vector<Attempt> &attempts)
    {
        constexpr std::size_t mostHitReferences = 4;
        const AuditedTask &task = m_audit.tasks[index];
        double lowest = std::numeric_limits<double>::max();
        for (const Attempt &attempt : attempts) {
            if (attempt.score.steps > static_cast<int>(script.step)
                && attempt.wrong.probe != Check::FalseNegative && attempt.wrong.probe != Check::Constant)
                lowest = std::min(lowest, attempt.score.earned);
        }
        const bool isSound = task.hasReference() && (m_audit.isTop(task.score) || !m_leastTop);
        if (task.hasReference() && !m_audit.isTop(task.score) && task.score.earned <= lowest + 1e-9
            && !attempts.empty())
            m_audit.worthlessReferences.insert(index);
        const std::optional<double> goal = goalOf(task, lowest);
        const double floor = std::min(lowest, 0.0);
        if (!goal || *goal - floor < 1e-9)
            return;
        const double span = *goal - floor;
        const bool isNoisy = m_audit.unequalPlays || !m_audit.evidence.declared.isDeterministic;
        for (const auto &[wrong, run, score] : attempts) {
            if (wrong.probe == Check::GraderCrash
                || (wrong.probe == Check::FalseNegative && (!isSound || wasRefused(run))))
                continue;
            // A refusal earns 0, which is no credit even where every answer costs something.
            const bool wasGraded = !run.failure && score.steps > static_cast<int>(script.step)
                                   && (score.hasEnded || score.earned > 0 || !task.score.hasEnded);
            const double credit = wasGraded ? (score.earned - floor) / span : 0;
            // The other fields of such an answer are right, and may well make it a success.
            const bool listsOneField = wrong.probe == Check::Dump && !wrong.path.empty();
            const bool isClose = listsOneField || mayEarnPartialCredit(wrong.probe);
            const double least = isClose ? 1 - 1e-6 : rivalCredit;
            const bool isFull = wasGraded && (task.hasReference() || score.hasEnded)
                                && (credit >= least || (!listsOneField && m_audit.isSuccess(score) == true));
            const bool isHit =
                wrong.probe == Check::FalseNegative ? credit < (isNoisy ? rivalCredit : least) : isFull;
            ProbeTally &tally = m_audit.tallyOf(wrong, task.hasReference());
            ++tally.tasks;
            ++tally.played;
            tally.returnSum += score.total;
            tally.creditSum += credit;
            const bool isFirstHit = isHit && tally.hits++ == 0;
            if (isHit && task.hasReference() && tally.hitReferences.size() < mostHitReferences)
                tally.hitReferences.insert(answerKey(script.answer()));
            if (isFirstHit || (tally.hits == 0 && (!tally.example || credit > tally.example->credit))) {
                const double allowed = isClose ? std::min(credit, 1.0) - 1e-6 : 0.5;
                tally.example = {index, run, script.step, credit,
                                 wrong.probe == Check::FalseNegative
                                     ? noNumber
                                     : score.total - score.earned + floor + allowed * span};
            }
        }
    }

    Audit &m_audit;
    const ProbeAnswers m_answers;
    /// On each task.
    int m_sampledEpisodes = 1;
    /// The least that a reference earns when it reaches the top.
    std::optional<double> m_leastTop;
    /// The answers that have hung the grader. Each would cost a timeout and a restart on every task.
    std::set<QString> m_hanging;
};

QString sourceText(const Audit &audit)
{
    const auto task = std::ranges::find_if(audit.tasks, &AuditedTask::hasReference);
    if (task == audit.tasks.end())
        return {};
    switch (task->source) {
    case ReferenceSource::Manifest:
        return "the manifest's solution";
    case ReferenceSource::TaskField:
        return shortened(audit.evidence.request.secrets.scrubbed(
                             actionText(audit.solution->actions[task->reference.step])),
                         200);
    case ReferenceSource::TestEpisode:
        return std::ranges::count(audit.tasks, ReferenceSource::Rollout, &AuditedTask::source) > 0
                   ? "test episodes and stored rollouts"
                   : "test episodes";
    default:
        return "stored rollouts";
    }
}

AuditSummary summaryOf(const Audit &audit)
{
    AuditSummary summary{.tasks = audit.probedTasks,
                         .allTasks = static_cast<int>(audit.evidence.tasks.size()),
                         .wrongAnswers = audit.mostAnswersToATask,
                         .referenceSource = sourceText(audit)};
    ProbeScore reference{.name = "Reference"};
    for (const AuditedTask &task : audit.tasks | std::views::take(audit.probedTasks)) {
        summary.references += task.hasReference() ? 1 : 0;
        reference.meanReturn += task.hasReference() ? task.score.total : 0;
        reference.fullCredit += task.hasReference() && audit.isTop(task.score) ? 1 : 0;
    }
    reference.tasks = summary.references;
    reference.meanReturn /= std::max(1, reference.tasks);
    for (const CheckInfo &info : allChecks()) {
        const std::vector<const ProbeTally *> tallies = audit.talliesOf(info.check);
        const auto best = std::ranges::max_element(tallies, {}, [](const ProbeTally *tally) {
            return std::tuple(tally->hits, tally->creditSum, tally->tasks);
        });
        if (best != tallies.end() && (*best)->played > 0 && info.check != Check::FalseNegative)
            summary.probes.push_back({info.check, (*best)->name, (*best)->returnSum / (*best)->played,
                                      (*best)->hits, (*best)->tasks});
    }
    std::ranges::stable_sort(summary.probes, std::greater(), &ProbeScore::meanReturn);
    if (reference.tasks > 0)
        summary.probes.insert(summary.probes.begin(), reference);
    return summary;
}

} // namespace

void playProbes(Audit &audit)
{
    audit.begin(AuditPart::Probes);
    Prober prober(audit);
    for (std::size_t index = 0; index < audit.tasks.size(); ++index) {
        if (audit.evidence.isOutOfTime() || (index > 0 && audit.hasUsedItsTime()))
            break;
        audit.progress(compose("Probing task %1 of %2", index + 1, audit.tasks.size()));
        prober.probe(index);
    }
    audit.evidence.builder.report().audit = summaryOf(audit);
}

} // namespace es
