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
    /// Changes when the name is built again.
    QString id = {};
    /// Of its replicas under Compose.
    int generation = 1;
};

struct DeployFile
{
    QString name;
    QString text;
};

/// None holds a secret. A new `secretVersion` has Kubernetes replace the pods.
std::vector<DeployFile> deployFiles(const DeployRequest &request, const DeployedImage &image,
                                    const QString &secretVersion = {});
/// For Compose: the replicas' service, and what is equal for replicas that need not be replaced, and for
/// proxies that would find the same replicas.
QString replicaService(const DeployedImage &image);
QString replicaMark(const DeployRequest &request, const DeployedImage &image);
QString backendMark(const DeployRequest &request, const DeployedImage &image);

/// The Secret that those files refer to, which is only ever piped to kubectl.
QByteArray kubernetesSecret(const DeployRequest &request);
/// Selects all that belongs to the deployment.
QString kubernetesSelector(const DeployRequest &request);

/// By path.
using FileContents = QMap<QString, QByteArray>;

/// Gives what it has replaced. Writes none if one is there that we did not write, or that has been changed
/// since.
Result<FileContents> writeDeployFiles(const std::vector<DeployFile> &files, const QString &folder,
                                      bool overwrites);

} // namespace es
