#pragma once

#include "refusal.h"

#include <mutex>

namespace es {

/// Counts the episodes that were cut off against their clients' will. OpenEnv's client then connects again by
/// itself, and its next step would be scored in another episode. Nothing identifies a client that returns, so
/// each loss is charged to one session that steps without a reset. Thread-safe.
class LostEpisodes
{
public:
    void add()
    {
        const std::scoped_lock lock(m_mutex);
        ++m_count;
    }

    /// Returns true once for each lost episode.
    bool claim()
    {
        const std::scoped_lock lock(m_mutex);
        if (m_count == 0)
            return false;
        --m_count;
        return true;
    }

    static Refusal refusal()
    {
        return {"SESSION_ERROR",
                "The episode was lost with an earlier connection. Reset before the next step"};
    }

private:
    std::mutex m_mutex;
    qint64 m_count = 0;
};

} // namespace es
