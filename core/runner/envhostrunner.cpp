#include "envhostrunner.h"

namespace es {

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
    connect(m_host.get(), &ChildProcess::lineRead, this, [this](const QString &line) {
        if (m_report.read(line))
            emit ready();
    });
    connect(m_host.get(), &ChildProcess::finished, this,
            [this](const ProcessExit &exit) { emit failed(m_report.ending(exit)); });
}

void EnvhostRunner::stop()
{
    if (m_host)
        m_host->kill();
    m_host.reset();
    Runner::stop();
}

} // namespace es
