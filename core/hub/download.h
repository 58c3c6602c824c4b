#pragma once

#include "hubclient.h"

namespace es {

/// What shipping adds to a Space: the list of the files that it sent, and the source of envhost.
inline constexpr const char *recordPath = ".envstudio-sent.json";
inline constexpr const char *runtimeFolder = "envhost-src";

/// Writes the files of a Space, without those two, into a new or empty `folder`: all of them, or none.
void downloadSpace(HubClient &hub, const QString &spaceId, const QString &folder,
                   std::function<void(const QString &path, qint64 done, qint64 total)> progressed,
                   Callback<> done);

} // namespace es
