#include "engine.h"

#include "core/base/steps.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

Engine::Engine(QObject *parent) : CommandRunner(parent)
{
    connect(this, &Engine::logged, this, &Engine::followBuild);
}

void Engine::probe(const Callback<> &done)
{
    runToSuccess(docker::versionCommand(), docker::Operation::Connect, Output::Hidden, {},
                 onSuccess(done, [done](const QStringList &) { done({}); }));
}

void Engine::build(Command command, const QString &image, const Callback<Built> &done)
{
    const auto inspect = [this, image, done](const QStringList &) {
        runToSuccess(
            docker::command({"image", "inspect", "--format", "{{.Size}} {{.ID}}", image}),
            docker::Operation::Build, Output::Hidden, image,
            onSuccess(done, [done](const QStringList &output) {
                done(Built{output.value(0).section(' ', 1), output.value(0).section(' ', 0, 0).toLongLong()});
            }));
    };
    // Without --load, a builder that runs in a container keeps the image to itself. The classic one has no
    // such flag.
    run(docker::command({"build", "--help"}), Output::Hidden,
        onSuccess(done, [this, command = std::move(command), image, inspect, done](const ProcessExit &help) {
            Command loading = command;
            if (!help.output.filter("--load").isEmpty())
                loading.arguments.insert(1, "--load");
            runToSuccess(loading, docker::Operation::Build, Output::Logged, image, onSuccess(done, inspect));
        }));
}

void Engine::promote(const QString &id, const QString &candidate, const QString &image,
                     const Callback<> &done)
{
    runToSuccess(docker::command({"tag", id, image}), docker::Operation::Build, Output::Hidden, image,
                 onSuccess(done, [this, candidate, done](const QStringList &) {
                     run(docker::command({"image", "rm", "--no-prune", candidate}), Output::Hidden,
                         onSuccess(done, [done](const ProcessExit &) { done({}); }));
                 }));
}

void Engine::push(const QString &image, const QString &remoteImage, const Callback<> &done)
{
    runToSuccess(docker::command({"tag", image, remoteImage}), docker::Operation::Push, Output::Hidden,
                 remoteImage, onSuccess(done, [this, remoteImage, done](const QStringList &) {
                     runToSuccess(docker::command({"push", remoteImage}), docker::Operation::Push,
                                  Output::Logged, remoteImage,
                                  onSuccess(done, [done](const QStringList &) { done({}); }));
                 }));
}

void Engine::runToSuccess(const Command &command, docker::Operation operation, Output output,
                          const QString &image, const Callback<QStringList> &done)
{
    run(command, output, onSuccess(done, [operation, image, done](const ProcessExit &exit) {
            done(exit.succeeded() ? Result<QStringList>(exit.output)
                                  : Failure(docker::explain(operation, exit, image)));
        }));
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
