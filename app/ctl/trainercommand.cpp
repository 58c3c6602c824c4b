#include "commands.h"
#include "terminal.h"

#include "core/operations/trainer.h"

namespace es::cli {
namespace {

int writeTrainer(TrainerRequest &request)
{
    askAboutSecrets(request);
    const TrainerPlan plan = request.plan();
    TrainerJob job(plan);
    printLogOf(job.target());
    QObject::connect(&job, &Job::logged, printProgress);
    if (const Result<> outcome = awaitJob(job); !outcome)
        return exitCodeOf(outcome);
    printProgress(compose("The script trains on %1. Install its requirements.txt, and run it with Python.",
                          job.datasetText()));
    printResult(plan.folder + "/train.py");
    return Success;
}

} // namespace

void declareTrainer(CLI::App &command, Action &action)
{
    const auto request = newRequest<TrainerRequest>();
    declareVerb(command, action, fieldsOf(*request), "trainer my_env --split train -o training",
                [request] { return writeTrainer(*request); });
}

} // namespace es::cli
