#include "envhostrunner.h"

#include "core/base/durations.h"
#include "core/base/text.h"

#include <QCoreApplication>

namespace es {

Command envhostCommand(const QString &target, const ServerOptions &server)
{
    Command command{QCoreApplication::applicationDirPath() + "/envhost",
                    {target, "--report", "--host", server.address.toString(), "--port",
                     toQString(server.port), "--idle-timeout", toQString(toSeconds(server.idleTime)),
                     "--drain-timeout", toQString(toSeconds(server.drainTime)), "--threads",
                     toQString(server.threads), "--log-format", server.log ? "json" : "text"}};
    // Also when there is none, or it would take one that is meant for `envctl serve`.
    command.variables.insert(serverTokenVariable, server.token);
    for (const QString &origin : server.allowedOrigins)
        command.arguments << "--allow-origin" << origin;
    return command;
}

EnvhostRunner::EnvhostRunner(QString target, Variables variables, const Connection &connection,
                             QObject *parent)
    : Runner(connection, parent), m_target(std::move(target)), m_variables(std::move(variables))
{
}

void EnvhostRunner::start()
{
    Command command = envhostCommand(m_target, {.port = 0});
    for (const auto &[name, value] : m_variables.asKeyValueRange())
        command.variables.insert(name, value);
    m_host.reset(new ChildProcess(command, this));
    m_host->passErrorsThrough();
    connect(m_host.get(), &ChildProcess::lineRead, this, &EnvhostRunner::hear);
    connect(m_host.get(), &ChildProcess::finished, this, [this](const ProcessExit &exit) {
        const QString cause = m_lastWords.isEmpty() ? exit.errors.join(' ') : m_lastWords;
        emit failed(
            {ErrorCode::Failed,
             cause.isEmpty() ? compose("The environment's process ended with code %1.", exit.code) : cause});
    });
}

void EnvhostRunner::stop()
{
    if (m_host)
        m_host->kill();
    m_host.reset();
    Runner::stop();
}

void EnvhostRunner::hear(const QString &line)
{
    const QString word = line.section(' ', 0, 0);
    const QString rest = line.section(' ', 1);
    if (word == "error")
        m_lastWords = rest;
    else if (word == "signal")
        m_lastWords = compose("The environment crashed: %1.", rest);
    if (word != "port")
        return;
    m_url = QUrl("http://127.0.0.1:" + rest);
    emit ready();
}

} // namespace es
