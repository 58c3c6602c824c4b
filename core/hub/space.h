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
    /// The stage for display, such as "running" or "build error".
    QString stageText() const;
    /// Why a Space that has failed or is paused cannot be played.
    Error obstacle(const QString &spaceId) const;

    /// The stage as the Hub names it. The Hub may use names that this code does not know.
    QString stage = {};
    /// The commit that runs, if the Hub says.
    QString sha = {};
    QString hardware = {};
    QString errorMessage = {};
};

struct SpaceInfo : RepoInfo
{
    static SpaceInfo fromJson(const Json &json);

    /// The name of the Space's image in the Hub's registry.
    QString image() const;

    /// The URL of the Space's app.
    QUrl host = {};
    QString subdomain = {};
    QString description = {};
    qint64 likes = 0;
    SpaceRuntime runtime = {};
};

/// Guesses a Space's subdomain. The Hub alters long and clashing names, so prefer SpaceInfo::subdomain.
QString usualSubdomain(const QString &spaceId);
QStringList knownHardware();

/// What the user asks of a Space apart from its files.
struct SpaceSettings
{
    /// Fails for whatever the Hub would refuse halfway, or that would keep the Space from starting.
    Result<> check() const;

    /// If unset, the Space keeps its visibility.
    std::optional<bool> isPrivate = {};
    QString hardware = {};
    Variables variables = {};
    Variables secrets = {};
};

} // namespace es
