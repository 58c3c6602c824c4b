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

Task<ProcessExit> CommandRunner::run(Command command, Output output, QByteArray input)
{
    using enum ChildProcess::Lifetime;
    if (m_stop.stop_requested())
        co_return cancelled();
    ChildProcess process(command, nullptr, input.isEmpty() ? Bound : BoundWithInput);
    if (!input.isEmpty()) {
        process.write(input);
        process.closeInput();
    }
    if (output == Output::Logged) {
        emit logged("$ " + lineWithoutValues(command));
        connect(&process, &ChildProcess::lineRead, this, &CommandRunner::logged);
    }
    ES_RETURN(process.wait(m_stop));
}

} // namespace es
