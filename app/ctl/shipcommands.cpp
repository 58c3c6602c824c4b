#include "commands.h"
#include "shipoutput.h"
#include "terminal.h"

#include "core/base/files.h"
#include "core/operations/ship.h"

namespace es::cli {
namespace {

int writeBuildContext(const ShipRequest &request)
{
    const QString folder = absolutePath(request.stageFolder);
    const auto staged =
        ShipPlan::make(request).and_then([&](const ShipPlan &plan) { return plan.stage(folder); });
    return exitCodeOf(staged.map([&](const auto &) { printResult(folder); }));
}

int ship(ShipRequest &request)
{
    if (!request.stageFolder.isEmpty())
        return writeBuildContext(request);
    if (request.verify && !request.isDryRun) {
        TargetSpec checked{.target = Target::ofProject(absolutePath(request.folder)),
                           .options = request.local};
        checked.options.variables = request.space.settings.variables;
        checked.options.variables.insert(request.space.settings.secrets);
        askAboutSecrets(checked);
        request.local.secretAnswers = checked.options.secretAnswers;
    }
    TrialChoices choices;
    choices.secrets.readVariables();
    ShipJob job(request, choices);
    followShipping(job);
    const Result<> outcome = awaitJob(job);
    if (outcome && !request.isDryRun)
        printShipped(job);
    return exitCodeOf(outcome);
}

} // namespace

void declareBuild(CLI::App &command, Action &action)
{
    const auto request = std::make_shared<ShipRequest>();
    declareVerb(command, action, buildFieldsOf(*request), "build lava_maze --tag lava_maze:v1",
                [request] { return ship(*request); });
}

void declarePush(CLI::App &command, Action &action)
{
    const auto request = std::make_shared<ShipRequest>();
    declareVerb(command, action, pushFieldsOf(*request), "push lava_maze --repo-id my-org/lava-maze",
                [request] { return ship(*request); });
}

} // namespace es::cli
