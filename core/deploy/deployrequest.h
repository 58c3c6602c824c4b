#pragma once

#include "core/base/childprocess.h"
#include "core/project/project.h"

namespace es {

/// A request to run an image as replicas, on an existing engine or cluster.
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
    /// Whether the image is a registry tag, which may have moved to another image since a node pulled it.
    bool namesMovableTag() const { return image.contains('/') && !image.contains('@'); }
    /// Returns `secrets` plus the token.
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
    /// The port that clients connect to.
    int port = 8000;
    /// The port that the image listens on. 0 takes it from the image.
    int servedPort = 0;
    /// The CPU, memory and session limits of each replica. 0 sessions leaves that limit to the image.
    double cpus = 1;
    int mebibytes = 2048;
    int sessions = 0;
    std::chrono::milliseconds drainTime = limits::drainTime;
    Variables variables = {};
    Variables secrets = {};
    QString token = {};

    bool waits = true;
    /// 0 waits forever.
    std::chrono::milliseconds startTime = limits::startTime;

    /// Options for Compose only.
    QString host = "127.0.0.1";
    QString proxyImage = usualProxy;

    /// Options for Kubernetes only. Empty uses kubectl's default, and 0 means four times `replicas`.
    QString context = {};
    QString kubeNamespace = {};
    int mostReplicas = 0;
};

} // namespace es
