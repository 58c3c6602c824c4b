#pragma once

#include "runner.h"

#include "core/base/childprocess.h"

namespace es {

/// envhost serving `target`, and telling its port, errors and crashes as lines of its output.
Command envhostCommand(const QString &target, const ServerOptions &server);

/// Serves a built-in, a level or a plugin from a process of its own, as its image would.
class EnvhostRunner : public Runner
{
public:
    EnvhostRunner(QString target, Variables variables, const Connection &connection, QObject *parent);

    void start() override;
    void stop() override;
    QUrl url() const override { return m_url; }
    qint64 processId() const override { return m_host ? m_host->processId() : 0; }

private:
    void hear(const QString &line);

    const QString m_target;
    const Variables m_variables;
    Owned<ChildProcess> m_host;
    QUrl m_url;
    QString m_lastWords;
};

} // namespace es
