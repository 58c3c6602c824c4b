#pragma once

#include "repo.h"

#include "core/project/project.h"

#include <QUrl>

namespace es {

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

struct SpaceInfo : RepoInfo
{
    static SpaceInfo fromJson(const Json &json);

    /// In the Hub's registry.
    QString image() const;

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

/// What the user asks of a Space apart from its files.
struct SpaceSettings
{
    /// Fails for whatever the Hub would refuse halfway, or that would keep the Space from starting.
    Result<> check() const;

    /// Nothing leaves it as it is.
    std::optional<bool> isPrivate = {};
    QString hardware = {};
    Variables variables = {};
    Variables secrets = {};
};

} // namespace es
