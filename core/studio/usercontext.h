#pragma once

#include "connections.h"
#include "hubaccount.h"
#include "projectchoices.h"

#include "core/project/nativeloader.h"

namespace es {

/// What the user has and has chosen, whichever target is open.
struct UserContext
{
    Settings &settings;
    const BuiltIns builtIns;
    /// Holds the saved episodes, runs and drafts.
    const QString dataFolder;
    ProjectChoices choices{settings};
    HubAccount account{settings};
    Connections connections{settings};
};

} // namespace es
