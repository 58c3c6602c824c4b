#pragma once

#include "envs/openapp/apps/appsconfig.h"
#include "envs/openapp/tasks/task.h"

#include <QUrl>

#include <vector>

namespace es::openapp {

/// What a reset may change for its episode.
struct EpisodeSettings
{
    /// Empty for no task.
    QString taskName = {};
    AppsConfig appsConfig = {};
    std::int64_t maxSteps = 50;
    bool screenshot = false;
};

struct Settings
{
    /// The origin of an outside server that hosts the apps. Empty for the built-in apps.
    QUrl openappsUrl = {};
    /// Other origins that the browser may reach.
    QList<QUrl> allowedOrigins = {};
    bool headless = true;
    int maxSessions = 32;
    EpisodeSettings episode = {};
    std::vector<Task> tasks = {};
};

} // namespace es::openapp
