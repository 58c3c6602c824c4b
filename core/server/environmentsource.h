#pragma once

#include "environment.h"

#include <mutex>

namespace es {

/// Where a server and its sessions get their environment, so that an edited level can take the old one's
/// place under clients that stay connected. Copies share one environment. Thread-safe.
class EnvironmentSource
{
public:
    /// Implicit, since most environments are never replaced.
    EnvironmentSource(SharedEnvironment environment) { replace(std::move(environment)); }

    SharedEnvironment current() const
    {
        const std::scoped_lock lock(m_shared->mutex);
        return m_shared->environment;
    }

    /// The new environment must have the same `shortSteps` as the old one.
    void replace(SharedEnvironment environment)
    {
        const std::scoped_lock lock(m_shared->mutex);
        m_shared->environment = std::move(environment);
    }

private:
    struct Shared
    {
        std::mutex mutex;
        SharedEnvironment environment;
    };

    std::shared_ptr<Shared> m_shared = std::make_shared<Shared>();
};

} // namespace es
