#include "commands.h"
#include "terminal.h"

#include "app/host/serveflags.h"
#include "core/operations/deploy.h"

#include <QCoreApplication>

namespace es::cli {
namespace {

int deploy(DeployRequest &request, const ServerTokenFlags &tokenFlags)
{
    const Result<QString> token = tokenFlags.read();
    if (!token)
        return report(token.error());
    request.token = *token;
    const Owned<DeployJob> job = DeployJob::create(request, qApp);
    QObject::connect(job.get(), &Job::logged, printProgress);
    if (const Result<> outcome = awaitJob(*job); !outcome)
        return report(outcome.error());

    printProgress(job->summary());
    if (request.aim == DeployRequest::Aim::Write) {
        printResult(job->paths().join('\n'));
    } else if (request.aim == DeployRequest::Aim::Apply) {
        request.aim = DeployRequest::Aim::Remove;
        printProgress(compose("Its files are in %1. To stop it: %2", request.chosenFolder(),
                              commandFor(request).line()));
        printResult(job->url().toString());
    }
    return Success;
}

} // namespace

void declareDeploy(CLI::App &command, Action &action)
{
    const auto request = std::make_shared<DeployRequest>();
    const auto token = std::make_shared<ServerTokenFlags>();
    declareVerb(command, action, fieldsOf(*request), "deploy openenv-maze --replicas 3 --port 8000",
                [request, token] { return deploy(*request, *token); });
    token->declare(command);
}

} // namespace es::cli
