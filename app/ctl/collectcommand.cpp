#include "commands.h"
#include "runoutput.h"
#include "terminal.h"

#include "core/eval/runreport.h"
#include "core/operations/collect.h"

namespace es::cli {
namespace {

void printTally(qint64 maxSteps, const RolloutWriter::Tally &tally)
{
    printResult(tally.summary());
    if (const qint64 scored = tally.collected + tally.dropped; scored > 0)
        printResult(
            compose("Their mean reward is %1, with those that were dropped%2.",
                    scoreText(tally.rewards / static_cast<double>(scored)),
                    tally.failed > 0 ? compose(" but without the %1 that failed", tally.failed) : QString()));
    if (tally.droppedUnfinished > 0)
        printProgress(compose("warning: %1 of those dropped ran out of turns. --max-turns is %2.",
                              tally.droppedUnfinished, maxSteps));
}

int collect(const CollectRequest &request)
{
    Result<RunPlan> plan = request.runPlan();
    if (!plan)
        return report(plan.error());
    askAboutSecrets(*plan);
    if (plan->isPreview)
        return printPreview(*plan);
    CollectJob job(request, *plan);
    QObject::connect(&job, &CollectJob::collected, [&plan](const RolloutWriter::Tally &tally) {
        printTally(plan->settings.maxSteps, tally);
    });
    const Result<> outcome = awaitRun(job, [&job] { return job.playing(); });
    if (const std::optional<PushedDataset> &dataset = job.pushed()) {
        printProgress(dataset->info.isPrivate
                          ? "The dataset is private. To publish it, run this again with --public."
                          : "The dataset is public.");
        printResult(dataset->page.toString());
    }
    return exitCodeOf(outcome);
}

} // namespace

void declareCollect(CLI::App &command, Action &action)
{
    const auto request = newRequest<CollectRequest>();
    declareVerb(command, action, fieldsOf(*request), "collect grid_world --policy optimal -n 100 -o rollouts",
                [request] { return collect(*request); });
}

} // namespace es::cli
