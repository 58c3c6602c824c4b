#pragma once

#include "hubclient.h"

namespace es {

/// What shipping adds to a Space: the list of the files that it sent, and the source of envhost.
inline constexpr const char *recordPath = ".envstudio-sent.json";
inline constexpr const char *runtimeFolder = "envhost-src";

using DownloadProgress = std::function<void(const QString &path, qint64 done, qint64 total)>;

/// Downloads a Space, without recordPath and runtimeFolder, into a new or empty `folder`: all files or none.
Task<> downloadSpace(HubClient *hub, QString spaceId, QString folder, DownloadProgress progressed);

} // namespace es
