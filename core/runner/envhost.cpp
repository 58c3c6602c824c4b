#include "envhost.h"

#include "core/base/durations.h"
#include "core/base/installation.h"
#include "core/base/text.h"

namespace es {

Command envhostCommand(const QString &target, const ServerOptions &server)
{
    Command command{ownProgram("envhost"),
                    {target, "--report", "--host", server.address.toString(), "--port",
                     toQString(server.port), "--idle-timeout", toQString(toSeconds(server.idleTime)),
                     "--drain-timeout", toQString(toSeconds(server.drainTime)), "--threads",
                     toQString(server.threads), "--log-format", server.log ? "json" : "text"}};
    // An empty token is set too, or envhost would inherit a token that is meant for `envctl serve`.
    command.variables.insert(serverTokenVariable, server.token);
    for (const QString &origin : server.allowedOrigins)
        command.arguments << "--allow-origin" << origin;
    return command;
}

bool EnvhostReport::read(const QString &line)
{
    const QString word = line.section(' ', 0, 0);
    const QString rest = line.section(' ', 1);
    if (word == "port")
        port = rest.toUShort();
    else if (word == "process")
        processId = rest.toLongLong();
    else if (word == "error")
        error = rest;
    else if (word == "signal")
        crashSignal = rest;
    else if (word == "frame")
        crashFrames.append(rest);
    return word == "port";
}

QUrl EnvhostReport::loopbackUrl() const
{
    return port == 0 ? QUrl() : QUrl(compose("http://127.0.0.1:%1", port));
}

Error EnvhostReport::ending(const ProcessExit &exit) const
{
    if (!crashSignal.isEmpty())
        return {ErrorCode::Failed, compose("The environment crashed: %1.", crashSignal)};
    const QString cause = error.isEmpty() ? exit.errors.join(' ') : error;
    return {ErrorCode::Failed,
            cause.isEmpty() ? compose("The environment's process ended with code %1.", exit.code) : cause};
}

QStringList EnvhostReport::addressesIn(const QString &library) const
{
    QStringList addresses;
    for (const QString &frame : crashFrames) {
        if (frame.section(' ', 1) == library)
            addresses.append(frame.section(' ', 0, 0));
    }
    return addresses;
}

} // namespace es
