#include "engine.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

Engine::Engine(std::stop_token stop) : CommandRunner(std::move(stop))
{
    connect(this, &Engine::logged, this, &Engine::followBuild);
}

Task<> Engine::probe()
{
    ES_TRY(runToSuccess(docker::versionCommand(), docker::Operation::Connect, Output::Hidden, {}));
    co_return {};
}

Task<Engine::Built> Engine::build(Command command, QString image)
{
    // Without --load, a builder that runs in a container keeps the image to itself. The classic one has no
    // such flag.
    ES_TRY_VALUE(const ProcessExit help, run(docker::command({"build", "--help"})));
    if (!help.output.filter("--load").isEmpty())
        command.arguments.insert(1, "--load");
    ES_TRY(runToSuccess(command, docker::Operation::Build, Output::Logged, image));
    const Command inspect = docker::command({"image", "inspect", "--format", "{{.Size}} {{.ID}}", image});
    ES_TRY_VALUE(const QStringList output,
                 runToSuccess(inspect, docker::Operation::Build, Output::Hidden, image));
    co_return Built{output.value(0).section(' ', 1), output.value(0).section(' ', 0, 0).toLongLong()};
}

Task<> Engine::promote(QString id, QString candidate, QString image)
{
    ES_TRY(
        runToSuccess(docker::command({"tag", id, image}), docker::Operation::Build, Output::Hidden, image));
    ES_TRY(run(docker::command({"image", "rm", "--no-prune", candidate})));
    co_return {};
}

Task<> Engine::push(QString image, QString remoteImage)
{
    using enum docker::Operation;
    ES_TRY(runToSuccess(docker::command({"tag", image, remoteImage}), Push, Output::Hidden, remoteImage));
    ES_TRY(runToSuccess(docker::command({"push", remoteImage}), Push, Output::Logged, remoteImage));
    co_return {};
}

Task<QStringList> Engine::runToSuccess(Command command, docker::Operation operation, Output output,
                                       QString image)
{
    ES_TRY_VALUE(const ProcessExit exit, run(command, output));
    if (!exit.succeeded())
        co_return Failure(docker::explain(operation, exit, image));
    co_return exit.output;
}

void Engine::followBuild(const QString &line)
{
    // The classic builder and podman count steps; Ninja counts envhost's files, the one long step.
    static const QRegularExpression counter(R"(^(?:Step|STEP) (\d+)/([1-9]\d*)|\[\d+/\d+\] Building CXX)");
    const QRegularExpressionMatch match = counter.match(line);
    if (match.hasCaptured(1))
        emit progressed(compose("step %1 of %2", match.captured(1), match.captured(2)),
                        match.captured(1).toDouble() / match.captured(2).toDouble());
    else if (match.hasMatch())
        emit progressed("compiling envhost, which Docker keeps", -1.0);
}

} // namespace es
