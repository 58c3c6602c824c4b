#pragma once

#include "serveflags.h"

namespace es::cli {

/// For the image of a Python project: serves the ASGI `app`, given as module:name, with the python3 on PATH
/// and the launcher in `launcherFolder`. Returns the exit code.
int serveApp(const QString &app, const QString &launcherFolder, const ServeFlags &flags,
             const ServerOptions &options);

} // namespace es::cli
