#pragma once

#include "deployjob.h"

namespace es {

/// Deploys replicas on a cluster through kubectl, which knows the contexts and credentials.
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
    /// Returns the deployment's pod count and then its pod template, or nothing if it does not exist.
    Task<QStringList> readPods();
    Task<> apply();
    Task<> replaceUnchangedPods(QStringList podsBefore);
    Task<> takeDown();
};

} // namespace es
