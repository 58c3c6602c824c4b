#pragma once

#include "core/hub/outgoingfile.h"
#include "core/project/dockerfile.h"
#include "core/project/project.h"

namespace es {

/// What a project's files tell of the server in its image, without running it.
struct ServedApp
{
    /// `variables` are those that the container will be given, and `cardPort` is the README's app_port or 0.
    static ServedApp inspect(const Project &project, const std::vector<OutgoingFile> &files,
                             const ImageFacts &image, const Variables &variables, int cardPort);

    int port = 8000;
    /// The server serves /web when ENABLE_WEB_INTERFACE is on.
    bool hasInterface = true;
    /// The server has its own page at /.
    bool hasFrontPage = false;
    /// True if the server is actually given `port`, and false if some file only claims it.
    bool isPortCertain = false;
};

} // namespace es
