#pragma once

#include "shipmodel.h"

#include "core/operations/deploy.h"

namespace es {

/// Deploying an image from the studio: what to suggest, what is remembered, and the latest job.
class DeployModel : public QObject
{
    Q_OBJECT

public:
    explicit DeployModel(const ShipModel &shipping);

    /// The previous choices, without secrets, for the image that is open or that Ship builds.
    DeployRequest suggestion() const;
    /// Does nothing while a job is running.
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

    OpenTarget &m_openTarget;
    const ShipModel &m_shipping;
    Owned<DeployJob> m_job;
};

} // namespace es
