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
    /// It serves /web when ENABLE_WEB_INTERFACE says so.
    bool hasInterface = true;
    /// It has a page of its own at /.
    bool hasFrontPage = false;
    /// The port is what the server is told, and not just what some file claims.
    bool isPortCertain = false;
};

} // namespace es
