#pragma once

#include "shipsession.h"

#include "core/deploy/deployjob.h"

namespace es {

/// Deploying an image from the studio: what to suggest, what is remembered, and the latest job.
class DeploySession : public QObject
{
    Q_OBJECT

public:
    DeploySession(Workspace &workspace, const ShipSession &shipping, QObject *parent = nullptr);

    /// The choices of last time, without any secret, for the image that is open or that Ship makes.
    DeployRequest suggestion() const;
    /// Does nothing while it is busy.
    void start(const DeployRequest &request);
    void cancel();

    /// Null before the first start().
    const DeployJob *job() const { return m_job.get(); }
    bool isBusy() const { return m_job && m_job->isActive(); }

signals:
    void logged(const QString &line);
    void changed();

private:
    QString suggestedImage() const;
    bool isPlaying(const DeployRequest &request) const;

    Workspace &m_workspace;
    const ShipSession &m_shipping;
    Owned<DeployJob> m_job;
};

} // namespace es
