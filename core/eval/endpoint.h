#pragma once

#include "core/base/owned.h"
#include "core/client/backoff.h"
#include "core/client/connection.h"
#include "core/client/envclient.h"
#include "core/server/environment.h"

#include <atomic>

namespace es {

/// A running target, as a value that any thread can make clients from.
struct Endpoint
{
    /// Opens a session. With `known`, the server is not asked to describe itself again.
    Owned<EnvClient> connect(const Description *known, Callback<Description> done) const;

    /// Null unless it runs in this process.
    SharedEnvironment environment = {};
    QUrl url = {};
    Connection connection = {};
    /// Null unless it is a project, which is started again after a crash.
    std::shared_ptr<const std::atomic_bool> isRestarting = {};
};

/// After this many waits for room, the server is full for longer than a session of our own takes to be freed.
inline constexpr int waitsBeforeFull = 6;

} // namespace es
