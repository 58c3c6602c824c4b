#pragma once

#include "deployjob.h"

namespace es {

/// Replicas on a cluster, through kubectl, which knows the contexts and credentials.
class KubernetesJob : public DeployJob
{
public:
    KubernetesJob(DeployRequest request, QObject *parent) : DeployJob(std::move(request), parent) {}

private:
    Task<> deploy() override;

    /// Fails unless kubectl succeeds, and gives its lines.
    Task<QStringList> kubectl(QStringList arguments, QByteArray input = {});
    Task<> checkImage();
    Task<> checkOwnership();
    /// Gives the number of its pods and then their template, or nothing if there is no such deployment.
    Task<QStringList> readPods();
    Task<> apply();
    Task<> replaceUnchangedPods(QStringList podsBefore);
    Task<> takeDown();
};

} // namespace es
