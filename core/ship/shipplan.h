#pragma once

#include "core/base/childprocess.h"
#include "core/episode/episode.h"
#include "core/episode/secrets.h"
#include "core/project/project.h"
#include "core/server/environment.h"

namespace es {

/// What the user chose. An empty text takes its default.
struct ShipRequest
{
    QString folder = {};
    /// Empty keeps the image on this machine.
    QString registry = {};
    QString registryTag = {};
    QString image = {};
    QString baseImage = {};
    QString builderImage = {};
    QString context = {};
    QString dockerfile = {};
    /// Each KEY=VALUE.
    QStringList buildArguments = {};
    bool noCache = false;
    bool verify = true;
    /// Whether steps may be repeated in the container. The manifest decides by default.
    std::optional<bool> replays = {};
    /// To replay in the container. Without steps, a grid plays a random episode here first, and any other
    /// project has its first kept one replayed.
    SharedEpisode episode = {};
    /// For that container, over the manifest's. They never enter the image.
    Variables variables = {};
    std::shared_ptr<Secrets> secrets = std::make_shared<Secrets>();
};

/// Everything that shipping will do, worked out before any of it is done.
struct ShipPlan
{
    struct File
    {
        /// Inside the build context.
        QString path;
        /// Copied from there, or else written from `content`.
        QString source;
        QByteArray content;
        qint64 size = 0;
    };

    struct LeftOut
    {
        QString path;
        QString reason;
    };

    /// The folder of the build context that holds envhost's source. Dockerfiles of projects name it.
    static constexpr const char *runtimeFolder = "envhost-src";

    /// Reads the project and checks every choice. Changes nothing.
    static Result<ShipPlan> make(ShipRequest request);

    /// Writes the build context, which needs nothing else to build, into a new or empty folder.
    Result<> stage(const QString &folder) const;
    Command buildCommand(const QString &stagedFolder) const;
    /// Changes when a file of the project does.
    QByteArray fingerprint() const;
    /// The values of build arguments whose names suggest a secret.
    QStringList secrets() const;
    /// The envctl command that does the same, without build arguments.
    Command equivalentCommand() const;

    ShipRequest request;
    Project project;
    /// Only for a grid project, which runs in this process.
    SharedEnvironment environment;
    QString image;
    /// Empty if nothing is pushed.
    QString remoteImage;
    std::vector<File> projectFiles;
    std::vector<File> runtimeFiles;
    std::vector<LeftOut> leftOut;
};

} // namespace es
