#pragma once

#include "core/base/json.h"
#include "core/project/project.h"

#include <QUrl>

namespace es {

struct HubUser
{
    static HubUser fromJson(const Json &json);

    /// Whose Spaces this user may expect to change: their own name, and then their organisations.
    QStringList owners() const { return QStringList(name) + organisations; }

    QString name = {};
    QStringList organisations = {};
    bool mayOnlyRead = false;
};

struct SpaceRuntime
{
    static SpaceRuntime fromJson(const Json &json);

    bool isRunning() const { return stage == "RUNNING"; }
    bool isBuilding() const { return stage.endsWith("BUILDING"); }
    bool isUnderWay() const { return isBuilding() || stage.endsWith("APP_STARTING"); }
    bool hasFailed() const { return stage.endsWith("_ERROR") || stage == "NO_APP_FILE"; }
    bool isAsleep() const { return stage == "SLEEPING" || stage == "STOPPED"; }
    bool isPaused() const { return stage == "PAUSED"; }
    /// "running", "build error".
    QString stageText() const;
    /// Why a Space that has failed or is paused cannot be played.
    Error obstacle(const QString &spaceId) const;

    /// As the Hub names it. There may be names that we do not know.
    QString stage = {};
    /// The commit that runs, if the Hub says.
    QString sha = {};
    QString hardware = {};
    QString errorMessage = {};
};

struct SpaceInfo
{
    static SpaceInfo fromJson(const Json &json);

    /// In the Hub's registry.
    QString image() const;

    QString id = {};
    /// The head of main.
    QString sha = {};
    bool isPrivate = false;
    /// Where its app answers.
    QUrl host = {};
    QString subdomain = {};
    QString description = {};
    qint64 likes = 0;
    SpaceRuntime runtime = {};
};

/// The Hub's usual choice. It alters long and clashing names, so prefer SpaceInfo's.
QString usualSubdomain(const QString &spaceId);
QStringList knownHardware();

struct RemoteFile
{
    qint64 size = 0;
    /// Git's blob id or, for a file in LFS, its SHA-256.
    QString digest = {};
    bool isInLfs = false;
};
using RemoteFiles = QMap<QString, RemoteFile>;

/// What the user asks of a Space apart from its files.
struct SpaceSettings
{
    /// Fails for whatever the Hub would refuse halfway, or would make public by mistake.
    Result<> check() const;

    /// Nothing leaves it as it is.
    std::optional<bool> isPrivate = {};
    QString hardware = {};
    Variables variables = {};
    Variables secrets = {};
};

/// Fails for a path that the Hub cannot hold, or that would lead out of a folder.
Result<> checkRepositoryPath(const QString &path);

} // namespace es
