#pragma once

#include "deployjob.h"

#include "core/client/httpclient.h"

#include <QDeadlineTimer>

namespace es {

/// Replicas on one host, behind HAProxy. A first deployment that fails leaves nothing running.
class ComposeJob : public DeployJob
{
public:
    ComposeJob(DeployRequest request, QObject *parent) : DeployJob(std::move(request), parent) {}

private:
    std::vector<AsyncStep> steps() override;
    void cleanUp(const std::function<void()> &done) override;

    /// Fails unless the engine's command succeeds, and gives its lines.
    void engine(const QStringList &arguments, const Callback<QStringList> &done);
    /// The ids of the deployment's containers, or of one service's.
    void listContainers(const QString &service, const Callback<QStringList> &done);
    void findCompose(QList<Command> candidates, const Callback<> &done);
    void fetchImage(const QString &name, const Callback<> &done);
    void bringUp(const Callback<> &done);
    void awaitReplicas(int goodPolls, const Callback<> &done);
    /// Fails, with its last words, if a container has stopped since it was brought up.
    void checkContainers(const Callback<> &done);
    void takeDown(const Callback<> &done);
    QString projectName() const { return "envstudio-" + request().chosenName(); }

    Command m_compose;
    bool m_isFirst = false;
    /// As the first look found them, by container.
    QHash<QString, int> m_restarts;
    QDeadlineTimer m_deadline;
    HttpClient m_http{{}, this};
};

} // namespace es
