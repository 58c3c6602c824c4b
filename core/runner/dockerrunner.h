#pragma once

#include "docker.h"
#include "runner.h"

#include "core/client/httpclient.h"

#include <QDeadlineTimer>

namespace es {

/// Runs an image on a loopback port, pulling it if need be. The container is removed on stop(), on
/// destruction, and even if this process is killed.
class DockerRunner : public Runner
{
public:
    struct Container
    {
        QString image;
        Variables variables = {};
        /// The server's port. If 0, it is inferred from the image's command and exposed ports.
        int port = 0;
        /// Overrides the image's user.
        QString user = {};
    };

    DockerRunner(Container container, const Connection &connection, QObject *parent);

    void start() override;
    void stop() override;
    QUrl url() const override { return m_url; }

private:
    using Next = std::function<void(const ProcessExit &)>;

    void runEngine(const QStringList &arguments, Next next);
    void inspectImage(bool mayPull);
    void startContainer(const QString &port);
    void followContainer(const QString &port);
    void pollHealth();
    void giveUp(const Error &error);

    const Container m_container;
    const QString m_containerName;
    QDeadlineTimer m_startDeadline;
    QUrl m_url;
    HttpClient m_http{{}, this};
    Owned<ChildProcess> m_command;
    Owned<ChildProcess> m_logs;
    Owned<ChildProcess> m_keeper;
    bool m_failed = false;
    bool m_stopping = false;
};

} // namespace es
