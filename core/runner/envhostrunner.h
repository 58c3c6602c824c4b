#pragma once

#include "envhost.h"
#include "runner.h"

namespace es {

/// Serves a built-in, a level or a plugin from a process of its own, as its image would.
class EnvhostRunner : public Runner
{
public:
    EnvhostRunner(QString target, Variables variables, const Connection &connection, QObject *parent);

    void start() override;
    void stop() override;
    QUrl url() const override { return m_report.loopbackUrl(); }
    qint64 processId() const override { return m_host ? m_host->processId() : 0; }

private:
    const QString m_target;
    const Variables m_variables;
    Owned<ChildProcess> m_host;
    EnvhostReport m_report;
};

} // namespace es
