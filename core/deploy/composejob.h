#pragma once

#include "composestate.h"
#include "deployjob.h"

#include "core/client/httpclient.h"

#include <QDeadlineTimer>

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

    std::vector<AsyncStep> steps() override;
    void cleanUp(const Error &error, const Callback<> &done) override;

    void look(const Callback<Containers> &done);
    void findCompose(QList<Command> candidates, const Callback<> &done);
    void fetchImage(const QString &name, const Callback<> &done);
    /// Chooses the generation, and refuses what would harm the running deployment.
    void plan(const Callback<> &done);
    void tryBesideOldOnes(const Callback<> &done);
    void switchOver(const Callback<> &done);

    /// One service, or all.
    void bringUp(const QString &service, const Callback<> &done);
    void awaitReplicas(const QUrl &proxy, const QString &token, const Callback<> &done);
    void quoteLastWords(const ComposeContainer &container, const Callback<> &done);
    /// `verb` is a command of the engine that takes ids.
    AsyncStep forEach(Choice isChosen, const QStringList &verb);
    void removeAll(const Callback<> &done);

    const ComposeContainer *runningProxy() const;
    QString projectName() const { return "envstudio-" + request().chosenName(); }

    Command m_compose;
    /// As they were before the job.
    Containers m_before;
    bool m_hasStartedSome = false;
    bool m_hasSwitched = false;
    QDeadlineTimer m_deadline;
    HttpClient m_http{{}, this};
};

} // namespace es
