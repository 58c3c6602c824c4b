#pragma once

#include "composestate.h"
#include "deployjob.h"

#include "core/client/httpclient.h"

namespace es {

/// Replicas on one host, behind HAProxy. Changed replicas start beside the old ones, which are stopped only
/// once the new ones answer. Up to then a failure or cancel() removes what is new, and nothing else.
class ComposeJob : public DeployJob
{
public:
    ComposeJob(DeployRequest request, QObject *parent) : DeployJob(std::move(request), parent) {}

private:
    using Containers = std::vector<ComposeContainer>;
    using Choice = std::function<bool(const ComposeContainer &)>;

    Task<> deploy() override;
    Task<QString> cleanUp() override;

    Task<Containers> listContainers();
    Task<> takeDown();
    Task<> findCompose();
    Task<> fetchImage(QString name);
    /// Chooses the generation, and refuses what would harm the running deployment.
    Result<> plan();
    Task<> tryBesideOldOnes();
    Task<> switchOver();
    /// Starts one service, or all of them if `service` is empty.
    Task<> bringUp(QString service);
    Task<> awaitReplicas(QUrl proxy, QString token);
    /// Always fails, with the last line of the container's log.
    Task<> explainRestart(ComposeContainer container);
    /// `verb` is a command of the engine that takes ids.
    Task<> forEach(Choice isChosen, QStringList verb);
    Task<> removeAll();
    const ComposeContainer *runningProxy() const;
    QString projectName() const { return "envstudio-" + request().chosenName(); }

    Command m_compose;
    /// The containers as they were before the job.
    Containers m_before;
    bool m_hasStartedSome = false;
    bool m_hasSwitched = false;
    HttpClient m_http{{}, this};
};

} // namespace es
