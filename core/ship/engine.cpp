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

void Engine::build(const Command &command, const QString &image, const Callback<qint64> &done)
{
    runToSuccess(command, docker::Operation::Build, Output::Logged, image,
                 onSuccess(done, [this, image, done](const QStringList &) {
                     runToSuccess(docker::command({"image", "inspect", "--format", "{{.Size}}", image}),
                                  docker::Operation::Build, Output::Hidden, image,
                                  onSuccess(done, [done](const QStringList &output) {
                                      done(output.value(0).toLongLong());
                                  }));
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
