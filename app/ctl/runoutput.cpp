#include "runoutput.h"

#include "terminal.h"

#include "core/eval/runreport.h"
#include "core/eval/taskreport.h"

#include <QTimer>

namespace es::cli {

Result<> awaitRun(Job &job, const std::function<const EvalJob *()> &playing)
{
    QTimer pace;
    QString shown;
    pace.callOnTimeout([&] {
        const EvalJob *run = playing();
        const QString text = !run                        ? QString()
                             : run->activity().isEmpty() ? run->progressText()
                                                         : run->activity();
        if (std::exchange(shown, text) != text && !text.isEmpty())
            printProgress(text);
    });
    pace.start(std::chrono::seconds(2));
    QObject::connect(&job, &Job::logged, printProgress);
    return awaitJob(job);
}

int printPreview(const RunPlan &plan)
{
    EvalJob job(plan, nullptr);
    return exitCodeOf(awaitRun(job, [&job] { return &job; }).map([&job] { printResult(job.preview()); }));
}

Result<SharedRun> openStoredRun(const QString &named)
{
    return RunHeader::find(named, RunHeader::defaultLibrary()).and_then(EvalRun::open);
}

void printScores(const EvalRun &run, const Scores &scores)
{
    const RunSettings &settings = run.settings();
    const auto print = [](const QString &name, const QString &value) {
        printResult(name.leftJustified(13) + withoutControls(value));
    };
    print("Environment", run.header().environment.title);
    if (!settings.reset.empty())
        print("Reset", shortened(jsonText(settings.reset), 200));
    print("Policy", settings.policy.caption());
    if (settings.isByTask())
        print("Tasks", compose("%1%2, %3 each", settings.taskCount(),
                               settings.taskFilter.split.isEmpty() ? "" : " of " + settings.taskFilter.split,
                               counted(settings.rollouts, "rollout")));
    print("Episodes",
          compose("%1 of %2, from seed %3%4", scores.episodes, settings.episodes, settings.seed,
                  scores.distinct ? "; " + counted(*scores.distinct, "distinct episode") : QString()));
    const QString faults = rewardFaultsText(scores);
    print("Mean return",
          compose("%1%2 (%3)%4", scoreText(scores.meanReturn.value),
                  scores.meanReturn.hasInterval()
                      ? ", standard error " + scoreText(scores.meanReturn.standardError)
                      : QString(),
                  intervalText(scores, scores.meanReturn), faults.isEmpty() ? QString() : "; " + faults));
    const auto rateText = [&](const Estimate &rate, bool namesRule) {
        return compose("%1 (%2)%3", percentText(rate.value), intervalText(scores, rate, percentText),
                       namesRule ? ", by " + scores.successRule->caption() : QString());
    };
    if (!scores.successRule || settings.rollouts == 1)
        print("Success", scores.successRule ? rateText(scores.success, true)
                                            : "Not known. Say what counts with --success-threshold.");
    for (qint64 k = 1; settings.rollouts > 1 && scores.successRule; k = std::min(2 * k, settings.rollouts)) {
        print(compose("pass@%1", k), rateText(passAt(k, scores.tasks.all), k == 1));
        if (k == settings.rollouts)
            break;
    }
    if (!std::isnan(scores.tasks.signalShare))
        print("Signal", compose("%1 of the tasks: %2", percentText(scores.tasks.signalShare),
                                groupsText(scores.tasks)));
    print("Length",
          std::isnan(scores.meanLength) ? "–" : QString::number(scores.meanLength, 'f', 1) + " steps");
    print("Cut off",
          compose("%1, at %2; they count in the mean", scores.cutOff, counted(settings.maxSteps, "step")));
    if (scores.truncated > 0)
        print("Truncated",
              compose("%1, by the environment's own limit; they count in the mean", scores.truncated));
    if (scores.stopped > 0)
        print("Stopped", compose("%1, by the policy; they count in the mean", scores.stopped));
    print("Errors", compose("%1 (%2)", scores.errors,
                            percentText(Estimate::ofShare(scores.errors, scores.episodes).value)));
    if (scores.policyFailures > 0)
        print("Failed", compose("%1 of those by the policy; they count in the mean", scores.policyFailures));
    if (settings.policy.isModel() || scores.invalid > 0)
        print("Invalid", counted(scores.invalid, "answer"));
    if (settings.policy.isModel())
        print("Tokens", compose("%1 read, %2 written", scores.tokens.input, scores.tokens.output));
}

void printCautions(const QStringList &cautions)
{
    for (const QString &caution : cautions)
        printProgress("warning: " + caution);
}

void printComparison(const RunComparison &comparison)
{
    printResult(comparison.verdictText());
    printResult(comparison.tally());
    for (const RunComparison::Pair &pair : comparison.mostChanged())
        printResult(withoutControls(compose("  %1 %2: %3 → %4", comparison.unit,
                                            pair.task.isEmpty() ? toQString(pair.seed) : pair.task,
                                            scoreText(pair.before), scoreText(pair.after))));
    if (const QString text = comparison.fixedAndRegressedText(); !text.isEmpty())
        printResult(withoutControls(text));
}

Result<> printBreakdown(const EvalRun &run, const Scores &scores, const QString &field)
{
    ES_ASSIGN_OR_RETURN(const auto rows, TaskBreakdown::by(field, run, scores));
    const auto print = [](const QStringList &cells) {
        const auto padded = [](const QString &cell) {
            return shortened(withoutControls(cell), 40).leftJustified(13);
        };
        printResult(mapped(cells, padded).join(' ').trimmed());
    };
    print(QStringList(field) + breakdownHeadings(scores));
    for (const TaskBreakdown &row : rows)
        print(breakdownCells(row, scores));
    return {};
}

} // namespace es::cli
