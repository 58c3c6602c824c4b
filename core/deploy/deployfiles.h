#pragma once

#include "deployrequest.h"

#include <optional>

namespace es {

/// What the engine says of an image.
struct DeployedImage
{
    int port = 8000;
    /// Its server is envhost, which has /ready and a token, and lets sessions finish by itself. Nothing if
    /// the image is not on this machine.
    std::optional<bool> isNative = {};
};

struct DeployFile
{
    QString name;
    QString text;
};

/// None holds a secret. A new `secretVersion` has Kubernetes replace the pods.
std::vector<DeployFile> deployFiles(const DeployRequest &request, const DeployedImage &image,
                                    const QString &secretVersion = {});
/// The Secret that those files refer to, which is only ever piped to kubectl.
QByteArray kubernetesSecret(const DeployRequest &request);
/// Selects all that belongs to the deployment.
QString kubernetesSelector(const DeployRequest &request);

/// Writes none if one is there that we did not write, or that has been changed since.
Result<> writeDeployFiles(const std::vector<DeployFile> &files, const QString &folder, bool overwrites);

} // namespace es
