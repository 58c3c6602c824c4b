#pragma once

#include "runner.h"

#include "core/episode/secrets.h"

namespace es {

/// A target, with all that is needed to start and reach it. Every request that plays one is a TargetSpec.
struct TargetSpec
{
    Target target = {};
    BuiltIns builtIns = {};
    Connection connection = {};
    RunOptions options = {};
    Secrets secrets = {};
    /// No token was given, so ENVSTUDIO_TOKEN may be used for a target that the user names.
    bool readsTokenVariable = false;
};

} // namespace es
