#pragma once

#include "docker.h"
#include "runner.h"

#include <QDeadlineTimer>
#include <QNetworkAccessManager>

namespace es {

/// Runs an image on a loopback port, pulling it if need be. The container is removed on stop(), on
/// destruction, and even if this process is killed.
class DockerRunner : public Runner
{
public:
    DockerRunner(QString image, QObject *parent);

    void start() override;
    void stop() override;
    QUrl url() const override { return m_url; }

    /// How long the server may take to answer /health. Zero waits for ever.
    void setStartTime(std::chrono::milliseconds time) { m_startTime = time; }

private:
    using Next = std::function<void(const ProcessExit &)>;

    void runEngine(const QStringList &arguments, Next next);
    void inspectImage(bool mayPull);
    void startContainer(const QString &port);
    void followContainer(const QString &port);
    void pollHealth();
    void giveUp(const Error &error);

    const QString m_image;
    const QString m_containerName;
    std::chrono::milliseconds m_startTime = std::chrono::minutes(2);
    QDeadlineTimer m_startDeadline;
    QUrl m_url;
    QNetworkAccessManager m_network{this};
    Owned<ChildProcess> m_command;
    Owned<ChildProcess> m_logs;
    Owned<ChildProcess> m_keeper;
    bool m_failed = false;
    bool m_stopping = false;
};

} // namespace es
