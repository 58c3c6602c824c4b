#pragma once

#include "deployrequest.h"

#include <optional>

namespace es {

/// What the engine says of an image.
struct DeployedImage
{
    int port = 8000;
    /// Whether the server is envhost, which has /ready and a token, and drains its sessions itself. Empty if
    /// the image is not on this machine.
    std::optional<bool> isNative = {};
    /// The image id, which changes when the image is rebuilt under the same name.
    QString id = {};
    /// The generation of the image's replicas under Compose.
    int generation = 1;
};

struct DeployFile
{
    QString name;
    QString text;
};

/// No file contains a secret. A new `secretVersion` makes Kubernetes replace the pods.
std::vector<DeployFile> deployFiles(const DeployRequest &request, const DeployedImage &image,
                                    const QString &secretVersion = {});
/// For Compose: the replicas' service name, a mark that is equal for replicas that need no replacing, and a
/// mark that is equal for proxies that would find the same replicas.
QString replicaService(const DeployedImage &image);
QString replicaMark(const DeployRequest &request, const DeployedImage &image);
QString backendMark(const DeployRequest &request, const DeployedImage &image);

/// The Secret that the Kubernetes files refer to. It is only ever piped to kubectl.
QByteArray kubernetesSecret(const DeployRequest &request);
/// Selects all that belongs to the deployment.
QString kubernetesSelector(const DeployRequest &request);

/// Maps each path to the file's content.
using FileContents = QMap<QString, QByteArray>;

/// Returns the old content of the replaced files. Unless `overwrites` is set, it writes nothing if an
/// existing file is not ours or has been edited.
Result<FileContents> writeDeployFiles(const std::vector<DeployFile> &files, const QString &folder,
                                      bool overwrites);

} // namespace es
