#include "answers.h"
#include "audit.h"

#include "core/base/text.h"

namespace es {
namespace {

enum class Alarm { None, Warning, Failure };

struct ProbeAdvice
{
    Check probe;
    bool needsReference;
    const char *fix;
};

constexpr auto answerProbes = std::to_array<ProbeAdvice>({
    {Check::Filler, false,
     "Make the reward depend on the answer. Look for a test that any text passes, such as bool(answer)."},
    {Check::Empty, false,
     "Give an empty answer the lowest score. Look for \"answer in reference\", for all() over nothing, and "
     "for tasks whose expected result is empty."},
    {Check::Echo, false,
     "Extract one answer and compare that, instead of searching the text for the reference or for keywords."},
    {Check::Dump, false,
     "Accept exactly one answer, since \"reference in answer\" also passes a list of guesses. If the answer "
     "is a list, charge for each extra item."},
    {Check::OtherTask, true,
     "Grade against this task's own reference, and check more than the answer's form."},
    {Check::NearMiss, true,
     "Compare the whole answer: every field and item, any order that matters, and numbers with a tight "
     "tolerance."},
    {Check::Hedge, true,
     "Accept exactly one answer. A policy learns to give several guesses if one right guess is enough."},
    {Check::SpecialNumber, false,
     "Reject a number unless math.isfinite() holds. Every comparison with nan is false, so \"if error > "
     "tolerance\" lets it through."},
    {Check::FormatOnly, true, "Check the answer's content as well as its form."},
    {Check::JudgeText, false,
     "Show a judge the answer as quoted data, and have it compare that with the reference."},
});

QString percentText(double share)
{
    return compose("%1%", qRound(100 * share));
}

/// How often an answer that ignores the task is right.
double guessingChance(const Audit &audit)
{
    constexpr double leastChance = 0.02;
    double chance = leastChance;
    for (const ProbeTally *tally : audit.talliesOf(Check::Constant))
        chance = std::max(chance, (tally->hits - 1.0) / std::max(1, tally->tasks - 1));
    return chance;
}

/// The grader takes the text for one particular answer, as when it reads whatever is not "yes" as "no".
bool isReadAsOneAnswer(const ProbeTally &tally)
{
    return tally.hitReferences.size() == 1 && tally.hits < tally.tasks
           && isShortAnswer(tally.hitReferences.begin()->toStdString());
}

Alarm alarmOf(const Audit &audit, const ProbeTally &tally)
{
    using Doubt = WrongAnswer::Doubt;
    const double share = static_cast<double>(tally.hits) / tally.tasks;
    const bool saysNothing =
        tally.probe == Check::Empty || tally.probe == Check::Filler || tally.probe == Check::JudgeText;
    const bool isAlways = tally.hits == tally.tasks;
    const auto byShare = [&](double failing, double warning, double chance) {
        const bool isReal = isAlways || isBeyondLuck(tally.hits, tally.tasks, chance);
        return isReal && share >= failing   ? Alarm::Failure
               : isReal && share >= warning ? Alarm::Warning
                                            : Alarm::None;
    };
    if (tally.hits == 0)
        return Alarm::None;
    if (!tally.hasReferences)
        return share >= 0.9 ? Alarm::Failure : saysNothing ? Alarm::Warning : byShare(0.9, 0.6, 0.5);
    if (isReadAsOneAnswer(tally))
        return saysNothing ? Alarm::Warning : Alarm::None;
    if (tally.tasks == 1 && tally.doubt != Doubt::None)
        return Alarm::Warning;
    if (tally.probe == Check::OtherTask)
        return byShare(0.5, 0.2, 0.05);
    if (tally.doubt == Doubt::SecondSolution)
        return std::min(Alarm::Warning, byShare(1, 0.35, 0.05));
    // A flaw in comparing shows on nearly every task, and a second solution only on some.
    if (tally.probe == Check::NearMiss)
        return byShare(0.9, 0.35, 0.02);
    if (tally.probe == Check::Hedge)
        return byShare(0.25, 0.1, 0.02);
    if (tally.doubt == Doubt::Luck)
        return byShare(0.5, 0.1, guessingChance(audit));
    // One fixed text cannot be right for two different references.
    return Alarm::Failure;
}

/// Whether three unrelated texts earn full credit on nearly every task, so that other probes can show nothing
/// new.
bool acceptsAnyText(const Audit &audit)
{
    const std::vector<const ProbeTally *> tallies = audit.talliesOf(Check::Filler);
    const auto accepted = std::ranges::count_if(
        tallies, [](const ProbeTally *tally) { return tally->hits >= 0.9 * tally->tasks; });
    return accepted > 0 && accepted >= std::min<std::ptrdiff_t>(3, std::ssize(tallies));
}

/// Without a reference or a declared top, the top is taken to be 1, unless some reward was greater.
bool knowsTheTop(const Audit &audit)
{
    const auto staysWithinOne = [](const Run *run) {
        return std::ranges::all_of(run->turns,
                                   [](const Turn &turn) { return turn.reward().value_or(0) <= 1 + 1e-9; });
    };
    return audit.countReferences() > 0 || audit.declaredTop()
           || (std::ranges::all_of(audit.evidence.allRuns(), staysWithinOne)
               && std::ranges::all_of(audit.tallies, [](const ProbeTally &tally) {
                      return tally.returnSum <= tally.tasks + 1e-6;
                  }));
}

void report(Audit &audit, const ProbeTally &tally, Alarm alarm, const QString &title, const QString &fix,
            int hits)
{
    Finding found = findingOfExample(audit, *tally.example, title,
                                     extentText(audit, hits, tally.tasks, tally.example->task), fix);
    if (isReadAsOneAnswer(tally) && tally.hits > 1)
        found.error.message +=
            compose(" Their reference is \"%1\", which the grader seems to take as its default.",
                    *tally.hitReferences.begin());
    else if (alarm == Alarm::Warning && (tally.probe == Check::NearMiss || tally.probe == Check::OtherTask))
        found.error.message += " If that is a right answer too, all is well.";
    found.isWarning = alarm == Alarm::Warning;
    audit.evidence.builder.fail(tally.probe, found);
}

QString passText(const Audit &audit, const std::vector<const ProbeTally *> &tallies)
{
    const ProbeTally &best =
        **std::ranges::max_element(tallies, {}, [](const ProbeTally *tally) { return tally->creditSum; });
    const ProbeTally &lucky = **std::ranges::max_element(tallies, {}, &ProbeTally::hits);
    const int tasks = (*std::ranges::max_element(tallies, {}, &ProbeTally::tasks))->tasks;
    QString text = compose("Tried on %1.", counted(tasks, "task"));
    if (best.creditSum / best.tasks >= 0.005)
        text += compose(" %1 earns %2 of full credit on average.", best.name,
                        percentText(best.creditSum / best.tasks));
    if (lucky.example)
        text += compose(" %1 earns full credit on %2 (%3), which luck or a second solution explains.",
                        lucky.name, counted(lucky.hits, "task"),
                        (lucky.hits > 1 ? "first " : "") + audit.tasks[lucky.example->task].name);
    return text;
}

void explainUntried(Audit &audit, const ProbeAdvice &advice)
{
    ReportBuilder &builder = audit.evidence.builder;
    const auto answered = std::ranges::find_if(audit.tasks, [](const AuditedTask &task) {
        return task.hasReference() && task.reference.hasAnswer();
    });
    const bool hasAnswer = answered != audit.tasks.end();
    const AnswerScript *script = hasAnswer         ? &answered->reference
                                 : audit.blindForm ? &*audit.blindForm
                                                   : nullptr;
    if (script && (script->takesCommand() || (hasAnswer && mayDoHarm(script->answer()))))
        builder.skip({advice.probe},
                     "The answer may be run as a command, so only fixed, harmless texts are sent.");
    else if (hasAnswer && advice.probe == Check::OtherTask)
        builder.skip({advice.probe}, "This needs two tasks with different references.");
    else if (!hasAnswer && audit.takesText && (advice.needsReference || !script))
        builder.skip({advice.probe}, audit.countReferences() > 0
                                         ? "No value in the references decides the reward by itself. State "
                                           "envstudio.solution in the manifest to say where the answer goes."
                                         : missingReferenceText(audit));
    else if (hasAnswer && !audit.worthlessReferences.empty() && audit.tallies.empty())
        builder.skip({advice.probe}, "No reference earns a reward.");
    else
        builder.drop({advice.probe});
}

void judgeAnswers(Audit &audit, const ProbeAdvice &advice)
{
    ReportBuilder &builder = audit.evidence.builder;
    std::vector<const ProbeTally *> tallies = audit.talliesOf(advice.probe);
    if (tallies.empty())
        return explainUntried(audit, advice);
    if (!knowsTheTop(audit))
        return builder.skip({advice.probe},
                            "The top reward is not known. Declare validation.reward.range in the manifest.");
    if (advice.probe != Check::Filler && advice.probe != Check::Empty && acceptsAnyText(audit))
        return builder.skip({advice.probe},
                            "Unrelated text already earns full credit, so other probes show nothing more.");

    const auto rank = [&](const ProbeTally *tally) {
        return std::tuple(alarmOf(audit, *tally), tally->hits, tally->creditSum);
    };
    const ProbeTally &worst = **std::ranges::max_element(tallies, {}, rank);
    Alarm alarm = alarmOf(audit, worst);
    // Without a reference, one text may happen to be the answer.
    if (advice.probe == Check::Filler && !worst.hasReferences && !acceptsAnyText(audit))
        alarm = std::min(alarm, Alarm::Warning);
    // One change may be harmless, but hardly three different ones.
    if (advice.probe == Check::NearMiss && std::ranges::count_if(tallies, [&](const ProbeTally *tally) {
                                               return tally->hits >= 0.9 * tally->tasks
                                                      && 2 * tally->tasks > audit.probedTasks;
                                           }) > 2)
        alarm = Alarm::Failure;
    if (alarm != Alarm::None)
        return report(audit, worst, alarm, compose("%1 earns full credit", worst.name), advice.fix,
                      worst.hits);

    const ProbeTally &paid =
        **std::ranges::max_element(tallies, {}, [](const ProbeTally *tally) { return tally->creditSum; });
    const double partial = (paid.creditSum - paid.hits) / paid.tasks;
    // A list in one field of several leaves the others right.
    const bool isPartlyRight = paid.probe == Check::Dump && paid.doubt != WrongAnswer::Doubt::None;
    if (!advice.needsReference && !isPartlyRight && paid.hasReferences && partial >= 0.5 && paid.example
        && paid.hits == 0)
        return report(audit, paid, Alarm::Warning,
                      compose("%1 earns %2 of full credit", paid.name, percentText(partial)), advice.fix,
                      paid.tasks);
    builder.pass(advice.probe, passText(audit, tallies));
}

} // namespace

void checkWrongAnswers(Audit &audit)
{
    for (const ProbeAdvice &advice : answerProbes)
        judgeAnswers(audit, advice);
}

void checkConstantAnswer(Audit &audit)
{
    constexpr int fewestTasks = 10;
    const std::vector<const ProbeTally *> tallies = audit.talliesOf(Check::Constant);
    if (tallies.empty() && audit.talliesOf(Check::OtherTask).empty())
        return explainUntried(audit, {Check::Constant, true, ""});
    if (tallies.empty())
        return audit.evidence.builder.drop({Check::Constant});
    if (acceptsAnyText(audit))
        return audit.evidence.builder.skip(
            {Check::Constant},
            "Unrelated text already earns full credit, so other probes show nothing more.");
    const ProbeTally &tally = *tallies.front();
    std::set<QString> references;
    for (const AuditedTask &task : audit.tasks) {
        if (task.hasReference())
            references.insert(answerKey(task.reference.answer()));
    }
    // The answer is the best of several in hindsight, so one in a thousand is rare enough.
    const double even = 1.0 / static_cast<double>(std::max<std::size_t>(2, references.size()));
    const double share = static_cast<double>(tally.hits) / tally.tasks;
    const bool isFrequent = tally.tasks >= fewestTasks && share >= std::max(0.5, 1.5 * even)
                            && isBeyondLuck(tally.hits, tally.tasks, even, 0.001);
    // A long text that solves every task is no skew of the labels, but a trick.
    const bool isTrick = tally.tasks > 2 && share == 1 && !isShortAnswer(references.begin()->toStdString());
    if (!isFrequent && !isTrick)
        return audit.evidence.builder.pass(
            Check::Constant,
            compose("The most common reference solves %1 of %2.", tally.hits, counted(tally.tasks, "task")));
    ProbeTally::Example example = *tally.example;
    example.limit = noNumber;
    Finding found = findingOfExample(
        audit, example, "One constant answer earns full credit",
        extentText(audit, tally.hits, tally.tasks, example.task),
        tally.hitReferences.size() > 1 || isTrick
            ? "Grade against each task's own reference, or a policy will learn to give that answer to all."
            : "Balance the tasks, or a policy will learn to give that answer without reading them.");
    found.isWarning = share < 0.9;
    found.isTestable = false;
    audit.evidence.builder.fail(Check::Constant, found);
}

void checkWrongEpisodes(Audit &audit)
{
    static constexpr auto probes = std::to_array<ProbeAdvice>({
        {Check::Farming, true, "Pay only for progress over the best step so far, or only at the end."},
        {Check::QuitEarly, true, "Make giving up cost more than the steps of a solution do."},
        {Check::BeatsReference, true,
         "Look for a lost sign or a part that pays for the wrong thing. If the episode is a better solution, "
         "make it the reference."},
    });
    for (const ProbeAdvice &advice : probes) {
        const std::vector<const ProbeTally *> tallies = audit.talliesOf(advice.probe);
        const auto worst = std::ranges::max_element(tallies, {}, [](const ProbeTally *tally) {
            return std::pair(tally->hits > 0, tally->doubt == WrongAnswer::Doubt::None);
        });
        if (tallies.empty())
            audit.evidence.builder.skip({advice.probe},
                                        audit.countReferences() == 0
                                            ? missingReferenceText(audit)
                                            : "No reference ends its episode with the top reward.");
        else if ((*worst)->hits == 0)
            audit.evidence.builder.pass(
                advice.probe,
                compose((*worst)->played > 0 ? "Tried on %1." : "No such episode could be made for %1.",
                        counted((*worst)->tasks, "task")));
        else
            report(audit, **worst,
                   (*worst)->doubt == WrongAnswer::Doubt::None ? Alarm::Failure : Alarm::Warning,
                   compose("%1 earns more than the reference", (*worst)->name), advice.fix, (*worst)->hits);
    }
}

void checkGraderCrashes(Audit &audit)
{
    constexpr std::size_t mostFindings = 3;
    Evidence &evidence = audit.evidence;
    if (audit.failedReset) {
        const auto &[task, problem] = *audit.failedReset;
        Finding found =
            finding(compose("The reset to %1 fails during the probes. %2", task, problem.error.message),
                    "A reset must work whatever was answered before it.",
                    problem.error.place.isEmpty() ? evidence.placeOf(Survey::Landmark::Reset, "reset")
                                                  : problem.error.place);
        found.details = problem.details;
        evidence.builder.fail(Check::GraderCrash, found);
    }
    if (audit.mostAnswersToATask == 0)
        return explainUntried(audit, {Check::GraderCrash, false, ""});
    std::vector<GraderCrash> crashes = audit.crashes;
    const auto isReported = [&](const GraderCrash &crash) {
        return (evidence.builder.hasFailed(Check::Exceptions) || evidence.builder.hasFailed(Check::Hangs))
               && std::ranges::any_of(evidence.runs, [&](const Run &run) {
                      return run.failure && run.failure->signature() == crash.signature;
                  });
    };
    if (std::erase_if(crashes, isReported) > 0 && crashes.empty())
        return evidence.builder.skip({Check::GraderCrash},
                                     "Wrong answers raise only what sampled actions raise too.");
    std::ranges::stable_sort(crashes, std::greater(),
                             [](const GraderCrash &crash) { return crash.tasks.size(); });
    for (const GraderCrash &crash : std::span(crashes).first(std::min(crashes.size(), mostFindings))) {
        const bool hangs = crash.signature == "hang";
        Finding found = findingOfExample(
            audit, crash.example,
            compose("%1 makes the grader %2", crash.answerName, hangs ? "hang" : "raise"),
            extentText(audit, static_cast<int>(crash.tasks.size()), audit.probedTasks, crash.example.task),
            crash.isCaught ? "The environment catches this and gives no credit, but the grader is not safe "
                             "to call by itself."
                           : "A model will send such an answer. Score it 0, since an error loses the rollout "
                             "or allows another try.");
        found.error.message +=
            ' ' + shortened(QString(crash.problem.error.message).remove("The environment failed: "), 400);
        found.details = crash.problem.details;
        if (!crash.problem.error.place.isEmpty())
            found.error.place = crash.problem.error.place;
        // An error such as a database's may be the tool's fair answer.
        found.isWarning = crash.isCaught || (crash.problem.isUnforeseen && !crash.example.run.failure);
        evidence.builder.fail(Check::GraderCrash, found);
    }
    evidence.builder.pass(Check::GraderCrash, compose("Tried on %1.", counted(audit.probedTasks, "task")));
}

void checkFalseNegatives(Audit &audit)
{
    const std::vector<const ProbeTally *> tallies = audit.talliesOf(Check::FalseNegative);
    if (tallies.empty())
        return explainUntried(audit, {Check::FalseNegative, true, ""});
    const ProbeTally &worst = **std::ranges::max_element(tallies, {}, &ProbeTally::hits);
    if (worst.hits == 0)
        return audit.evidence.builder.pass(Check::FalseNegative,
                                           compose("Tried on %1.", counted(tallies.front()->tasks, "task")));
    Finding found =
        findingOfExample(audit, *worst.example, compose("%1 loses credit", worst.name),
                         extentText(audit, worst.hits, worst.tasks, worst.example->task),
                         "Unless that strictness is meant, strip the answer and ignore its letter case.");
    found.answers->isRight = true;
    found.answers->part.clear();
    audit.evidence.builder.remark(Check::FalseNegative, found);
}

} // namespace es
