#pragma once

#include "connections.h"
#include "hubaccount.h"
#include "projectchoices.h"

#include "core/project/nativeloader.h"

namespace es {

/// The user's settings, accounts and choices, which do not depend on the open target.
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
