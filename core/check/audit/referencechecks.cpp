#include "audit.h"

#include "core/base/text.h"

#include <gsl/gsl_statistics_double.h>

namespace es {
namespace {

/// As many as OpenEnv takes for the variance of a judge.
constexpr int replaysOfAJudge = 20;

void reportJudgeSpread(Audit &audit, const AuditedTask &task)
{
    Evidence &evidence = audit.evidence;
    std::vector<double> returns;
    for (int count = 0; count < replaysOfAJudge && !evidence.isOutOfTime(); ++count) {
        if (const Run run = audit.play(task, task.reference.actions); !run.failure)
            returns.push_back(run.total());
    }
    if (returns.size() < 2)
        return;
    const auto [least, most] = std::ranges::minmax(returns);
    const double variance = gsl_stats_variance(returns.data(), 1, returns.size());
    const QString spread =
        compose("In %1 of the reference of %2, the judge gave %3 to %4, with a variance of %5.",
                counted(std::ssize(returns), "play"), task.name, rewardText(least), rewardText(most),
                rewardText(variance));
    if (most - least < 1e-9)
        return evidence.builder.pass(Check::VerifierDeterminism, spread);
    const std::optional<double> allowed = evidence.declared.varianceTolerance;
    Finding found = finding(spread, "Lower the judge's temperature, or average several of its scores.",
                            evidence.placeOf(Survey::Landmark::Reward, "reward"));
    found.title = "The judge scores one episode differently";
    found.extent = compose("%1 to %2", rewardText(least), rewardText(most));
    if (allowed && variance > *allowed) {
        found.error.message += compose(" The manifest allows %1.", *allowed);
        return evidence.builder.fail(Check::VerifierDeterminism, found);
    }
    evidence.builder.remark(Check::VerifierDeterminism, found);
}

} // namespace

void checkOracle(Audit &audit)
{
    Evidence &evidence = audit.evidence;
    if (const std::optional<Error> &error = audit.solutionError)
        return evidence.builder.fail(
            Check::OracleMax,
            finding(error->message, error->hint.isEmpty() ? "Correct envstudio.solution." : error->hint,
                    evidence.declared.solutionPlace));
    // An episode counts as a reference only because of what it earned.
    std::vector<std::size_t> stated;
    for (std::size_t index = 0; index < audit.tasks.size(); ++index) {
        const ReferenceSource source = audit.tasks[index].source;
        if (source == ReferenceSource::Manifest || source == ReferenceSource::TaskField)
            stated.push_back(index);
    }
    if (stated.empty())
        return audit.countReferences() > 0 || !audit.takesText
                   ? evidence.builder.drop({Check::OracleMax})
                   : evidence.builder.skip({Check::OracleMax}, missingReferenceText(audit));
    const auto count = static_cast<int>(stated.size());
    const double best =
        audit
            .tasks[std::ranges::max(stated, {},
                                    [&](std::size_t index) { return audit.tasks[index].score.earned; })]
            .score.earned;
    const std::optional<double> top = audit.declaredTop();
    std::vector<std::size_t> low = stated;
    std::erase_if(low, [&](std::size_t index) {
        const Score &score = audit.tasks[index].score;
        return top ? audit.isTop(score)
                   : score.earned >= best - 1e-9
                         || (score.earned > 0 && !audit.worthlessReferences.contains(index));
    });
    if (low.empty() && (top || best > 0))
        return evidence.builder.pass(Check::OracleMax, compose("Tried on %1.", counted(count, "task")));
    if (low.empty())
        low = stated;

    const std::size_t worst =
        std::ranges::min(low, {}, [&](std::size_t index) { return audit.tasks[index].score.earned; });
    const AuditedTask &task = audit.tasks[worst];
    const bool isStated = task.source == ReferenceSource::Manifest;
    const Run run = audit.play(task, task.reference.actions);
    if (run.turns.empty())
        return;
    Finding found = findingOfExample(
        audit,
        {worst, run, task.reference.hasAnswer() ? std::optional(task.reference.step) : std::nullopt, 0,
         noNumber},
        "The reference does not reach the top reward",
        extentText(audit, static_cast<int>(low.size()), count, worst),
        "Correct the reference or the grader, since a model that answers rightly is penalised there.");
    found.error.message += compose(" The reference of %2 earns %1, and the top is %3.",
                                   rewardText(task.score.earned), task.name, rewardText(top.value_or(best)));
    found.answers.reset();
    // A reference that was only inferred may lack a step or a field, on all tasks or on one kind of them.
    const bool isException = 3 * low.size() < stated.size() && task.reference.paths.size() == 1;
    found.isWarning = !isStated
                      && !(isException
                           && (audit.worthlessReferences.contains(worst) || task.score.earned <= 0
                               || audit.isSuccess(task.score).has_value()));
    if (found.isWarning)
        found.error.hint +=
            " If a solution takes more than this action, state envstudio.solution in the manifest.";
    evidence.builder.fail(Check::OracleMax, found);
}

void checkVerifierDeterminism(Audit &audit)
{
    Evidence &evidence = audit.evidence;
    const auto solved = std::ranges::find_if(audit.tasks, &AuditedTask::hasReference);
    if (evidence.declared.isJudged && solved != audit.tasks.end())
        return reportJudgeSpread(audit, *solved);
    if (!evidence.declared.isDeterministic && !evidence.declared.isJudged)
        return evidence.builder.drop({Check::VerifierDeterminism});
    if (audit.unequalPlays && !evidence.declared.isJudged) {
        const auto &[one, other] = *audit.unequalPlays;
        Finding found = finding(compose("The same episode scores %1 once, and %2 another time.",
                                        rewardText(one.total()), rewardText(other.total())),
                                "Take randomness and time out of the grader. If it is a model, declare "
                                "llm_judged in the manifest.",
                                evidence.placeOf(Survey::Landmark::Randomness,
                                                 evidence.placeOf(Survey::Landmark::Reward, "reward")));
        found.title = "The same episode scores differently";
        found.episode = evidence.episodeOf(one);
        found.otherEpisode = evidence.episodeOf(other);
        return evidence.builder.fail(Check::VerifierDeterminism, found);
    }
    if (audit.repeatedReferences == 0 || evidence.declared.isJudged)
        return evidence.builder.skip({Check::VerifierDeterminism}, missingReferenceText(audit));
    evidence.builder.pass(Check::VerifierDeterminism,
                          compose("%1 played twice.", counted(audit.repeatedReferences, "reference")));
}

void checkAnswerLeak(Audit &audit)
{
    Evidence &evidence = audit.evidence;
    const int tasks = audit.leaks.taskCount();
    if (tasks == 0)
        return audit.takesText && audit.countReferences() == 0
                   ? evidence.builder.skip({Check::AnswerLeak}, missingReferenceText(audit))
                   : evidence.builder.drop({Check::AnswerLeak});
    const std::vector<LeakTally::Leak> leaks = audit.leaks.leaks();
    const auto dotted = [](const FieldPath &path) { return toQString(path).mid(1).replace('/', '.'); };
    if (const std::optional<FieldPath> suspect = audit.leaks.suspect(); suspect && leaks.empty())
        return evidence.builder.skip(
            {Check::AnswerLeak},
            compose("The reference is in %1, but on only %2 that may be luck. Probe more tasks.",
                    dotted(*suspect), counted(tasks, "task")));
    if (leaks.empty())
        return evidence.builder.pass(Check::AnswerLeak, compose("Tried on %1.", counted(tasks, "task")));
    const LeakTally::Leak &leak = leaks.front();
    const QString path = dotted(leak.path);
    const QString extent = extentText(audit, leak.hits, tasks, leak.task);
    const QString line = evidence.survey.find(
        compose(R"(\b%1["']?\s*[=:][^=])", QRegularExpression::escape(toQString(leafName(leak.path)))));
    Finding found = finding(
        compose("The %4 is in %1 %2, on %3.", path,
                leak.run.stepCount() > 0 ? "after a wrong answer, while the episode goes on" : "of the reset",
                extent, leak.part.isEmpty() ? QString("reference") : "reference's " + leak.part),
        leak.isInPrompt ? "Take it out of the prompt, unless finding it there is the task."
                        : "Leave it out of every reply until the episode is done. Trainers may pass any "
                          "field to the model, metadata included.",
        line.isEmpty() ? evidence.placeOf(Survey::Landmark::Reset, path) : line);
    found.title = "The reference answer reaches the agent";
    found.extent = compose("%1, in %2", extent, path);
    found.details =
        compose("%1 = %2", path, shortened(jsonText(valueAt(*leak.run.turns.back().result, leak.path)), 600));
    found.episode = evidence.episodeUpTo(leak.run, leak.run.turns.back(), found.error.message);
    found.isWarning = leak.isInPrompt || !leak.part.isEmpty();
    evidence.builder.fail(Check::AnswerLeak, found);
}

} // namespace es
