#include "commandrunner.h"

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

void CommandRunner::run(const Command &command, Output output, Callback<ProcessExit> done,
                        const QByteArray &input)
{
    if (m_isCancelled)
        return done(fail(ErrorCode::Cancelled, "Cancelled."));
    using enum ChildProcess::Lifetime;
    m_process.reset(new ChildProcess(command, this, input.isEmpty() ? Bound : BoundWithInput));
    if (!input.isEmpty()) {
        m_process->write(input);
        m_process->closeInput();
    }
    if (output == Output::Logged) {
        emit logged("$ " + lineWithoutValues(command));
        connect(m_process.get(), &ChildProcess::lineRead, this, &CommandRunner::logged);
    }
    connect(m_process.get(), &ChildProcess::finished, this,
            [this, done = std::move(done)](const ProcessExit &exit) {
                m_process.reset();
                done(m_isCancelled ? fail(ErrorCode::Cancelled, "Cancelled.") : Result<ProcessExit>(exit));
            });
}

void CommandRunner::cancel()
{
    m_isCancelled = true;
    if (m_process)
        m_process->terminate();
}

} // namespace es
