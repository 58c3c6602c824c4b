#pragma once

#include "backoff.h"
#include "connection.h"
#include "envclient.h"

#include "core/server/environment.h"

#include <atomic>

namespace es {

/// A running target, as a value that any thread can make clients from.
struct Endpoint
{
    /// Opens a session. With `known`, the server is not asked to describe itself again.
    Owned<EnvClient> connect(const Description *known, Callback<Description> done) const;

    /// Null unless the environment runs in this process.
    SharedEnvironment environment = {};
    QUrl url = {};
    Connection connection = {};
    /// Null unless the target is a project, which is restarted after a crash.
    std::shared_ptr<const std::atomic_bool> isRestarting = {};
};

/// After this many retries the server counts as full: a session of our own would have been freed by then.
inline constexpr int waitsBeforeFull = 6;

} // namespace es
