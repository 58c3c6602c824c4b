#include "engine.h"

#include "core/base/steps.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

/// Any build argument may be a secret, whatever its name.
QString lineWithoutValues(Command command)
{
    for (qsizetype index = 1; index < command.arguments.size(); ++index) {
        if (command.arguments[index - 1] == "--build-arg")
            command.arguments[index] = command.arguments[index].section('=', 0, 0);
    }
    return command.line();
}

} // namespace

void Engine::probe(const Callback<> &done)
{
    run(docker::versionCommand(), docker::Operation::Connect, Output::Hidden, {},
        onSuccess(done, [done](const QStringList &) { done({}); }));
}

void Engine::build(const Command &command, const QString &image, const Callback<qint64> &done)
{
    run(command, docker::Operation::Build, Output::Logged, image,
        onSuccess(done, [this, image, done](const QStringList &) {
            run(docker::command({"image", "inspect", "--format", "{{.Size}}", image}),
                docker::Operation::Build, Output::Hidden, image,
                onSuccess(done, [done](const QStringList &output) { done(output.value(0).toLongLong()); }));
        }));
    connect(m_process.get(), &ChildProcess::lineRead, this, &Engine::followBuild);
}

void Engine::push(const QString &image, const QString &remoteImage, const Callback<> &done)
{
    run(docker::command({"tag", image, remoteImage}), docker::Operation::Push, Output::Hidden, remoteImage,
        onSuccess(done, [this, remoteImage, done](const QStringList &) {
            run(docker::command({"push", remoteImage}), docker::Operation::Push, Output::Logged, remoteImage,
                onSuccess(done, [done](const QStringList &) { done({}); }));
        }));
}

void Engine::cancel()
{
    m_isCancelled = true;
    if (m_process)
        m_process->terminate();
}

void Engine::run(const Command &command, docker::Operation operation, Output output, const QString &image,
                 Callback<QStringList> done)
{
    m_process.reset(new ChildProcess(command, this));
    if (output == Output::Logged) {
        emit logged("$ " + lineWithoutValues(command));
        connect(m_process.get(), &ChildProcess::lineRead, this, &Engine::logged);
    }
    connect(m_process.get(), &ChildProcess::finished, this,
            [this, operation, image, done = std::move(done)](const ProcessExit &exit) {
                m_process.reset();
                if (m_isCancelled)
                    done(fail(ErrorCode::Cancelled, "Cancelled."));
                else if (exit.succeeded())
                    done(exit.output);
                else
                    done(Failure(docker::explain(operation, exit, image)));
            });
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
