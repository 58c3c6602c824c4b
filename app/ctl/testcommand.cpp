#include "commands.h"
#include "terminal.h"

#include "core/episode/library.h"
#include "core/operations/test.h"
#include "core/shapes/captions.h"

namespace es::cli {
namespace {

QString returnOf(const Episode &episode)
{
    return rewardCaption(episode.isEmpty() ? 0 : episode.facts(episode.stepCount()).total);
}

void warnOfOtherOutcome(const Episode &stored, const Episode &replayed)
{
    if (returnOf(stored) != returnOf(replayed))
        printProgress(
            compose("warning: Its return was %1, and is now %2.", returnOf(stored), returnOf(replayed)));
    if (const int lost = stored.stepCount() - replayed.stepCount(); lost > 0)
        printProgress(compose("warning: It now ends at step %1, so it has lost its last %2.",
                              replayed.stepCount(), counted(lost, "action")));
}

void printTestResult(const TestResult &result, bool isAccepted)
{
    const Result<> &outcome = result.outcome;
    printResult(compose("%1 %2",
                        !outcome     ? "failed  "
                        : isAccepted ? "accepted"
                                     : "passed  ",
                        jsonText(EpisodeLibrary::nameOf(result.path).toStdString())));
    if (!outcome)
        report({outcome.error().code, outcome.error().message,
                result.canBeAccepted ? "If that is right, run this with --accept." : ""});
    else if (isAccepted)
        warnOfOtherOutcome(*result.stored, *result.replayed);
}

int testProject(TestRequest &request)
{
    askAboutSecrets(request);
    TestJob job(request);
    printLogOf(job.target());
    QObject::connect(&job, &TestJob::replayed, printTestResult);
    const Result<> outcome = awaitJob(job);
    return outcome && !job.hasPassed() ? FailedOperation : exitCodeOf(outcome);
}

} // namespace

void declareTest(CLI::App &command, Action &action)
{
    const auto request = newRequest<TestRequest>();
    declareVerb(command, action, fieldsOf(*request), "test my_game",
                [request] { return testProject(*request); });
}

} // namespace es::cli
