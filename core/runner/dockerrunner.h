#pragma once

#include "docker.h"
#include "targetspec.h"

#include "core/client/httpclient.h"

namespace es {

/// Runs an image on a loopback port, pulling it if need be. The container is removed on stop(), on
/// destruction, and even if this process is killed.
class DockerRunner : public Runner
{
public:
    DockerRunner(const TargetSpec &spec, QObject *parent);

    void start() override;
    void stop() override;
    QUrl url() const override { return m_url; }

private:
    /// Ends once the container's server answers.
    Task<> launch();
    Task<ProcessExit> runEngine(Command command, bool isLogged = false);
    /// Gives what inspectCommand() prints, after pulling the image if need be.
    Task<QStringList> inspectImage();
    Task<> startContainer(QString port);
    Task<> awaitHealth(QString port);
    void giveUp(const Error &error);

    const QString m_image;
    const RunOptions m_options;
    const QString m_containerName;
    QUrl m_url;
    HttpClient m_http{{}, this};
    Owned<ChildProcess> m_logs;
    Owned<ChildProcess> m_keeper;
    bool m_failed = false;
    bool m_stopping = false;
    TaskSlot m_launching{this};
};

} // namespace es
