#pragma once

#include "deployjob.h"

namespace es {

/// Replicas on a cluster, through kubectl, which knows the contexts and credentials.
class KubernetesJob : public DeployJob
{
public:
    KubernetesJob(DeployRequest request, QObject *parent) : DeployJob(std::move(request), parent) {}

private:
    std::vector<AsyncStep> steps() override;

    /// Fails unless it succeeds, and gives its lines.
    void kubectl(const QStringList &arguments, const Callback<QStringList> &done,
                 const QByteArray &input = {});
    void checkImage(const Callback<> &done);
    void checkOwnership(const Callback<> &done);
    /// Gives the number of its pods and then their template, or nothing if there is no such deployment.
    void readPods(const Callback<QStringList> &done);
    void applySecret(const Callback<> &done);
    void applyFiles(const Callback<> &done);
    void replaceUnchangedPods(const Callback<> &done);
    void awaitRollout(const Callback<> &done);
    void takeDown(const Callback<> &done);

    QString m_secretVersion;
    QStringList m_podsBefore;
};

} // namespace es
