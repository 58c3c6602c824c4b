#pragma once

#include "core/base/childprocess.h"
#include "core/project/project.h"

namespace es {

/// An image as replicas, on an engine that exists already.
struct DeployRequest
{
    enum class Platform { Compose, Kubernetes };
    enum class Aim { Write, Apply, Remove };

    static constexpr int largestCount = 1000;
    static constexpr int mostOnOneHost = 64;
    static constexpr const char *usualProxy = "haproxy:3.2";

    /// Errors are ErrorCode::Usage, and never quote a secret.
    Result<> check() const;

    /// `name`, or the last part of the image's.
    QString chosenName() const;
    /// `folder`, or one for this name below the user's data.
    QString chosenFolder() const;
    /// The image is in a registry, where its tag may have been given to another since a node pulled it.
    bool namesMovableTag() const { return image.contains('/') && !image.contains('@'); }
    /// With the token.
    Variables allSecrets() const;

    QString image = {};
    Platform platform = Platform::Compose;
    Aim aim = Aim::Apply;
    QString name = {};
    QString folder = {};
    /// Replaces files that were changed by hand and a cluster's objects that we did not make, and lets an
    /// update drop the token.
    bool overwrites = false;

    int replicas = 3;
    /// What clients connect to.
    int port = 8000;
    /// What the image listens on; 0 takes it from the image.
    int servedPort = 0;
    /// These three are for each replica. 0 sessions leaves that to the image.
    double cpus = 1;
    int mebibytes = 2048;
    int sessions = 0;
    std::chrono::milliseconds drainTime = limits::drainTime;
    Variables variables = {};
    Variables secrets = {};
    QString token = {};

    bool waits = true;
    /// 0 waits for ever.
    std::chrono::milliseconds startTime = limits::startTime;

    /// Compose alone.
    QString host = "127.0.0.1";
    QString proxyImage = usualProxy;

    /// Kubernetes alone. Empty takes kubectl's own, and 0 is four times `replicas`.
    QString context = {};
    QString kubeNamespace = {};
    int mostReplicas = 0;
};

} // namespace es
