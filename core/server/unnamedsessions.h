#pragma once

#include "serialsession.h"

#include <list>

namespace es {

/// The episodes of HTTP requests that name no session. They take no slots, so curl cannot lock a trainer out.
///
/// Each reset without a cookie begins a new one and hands out its cookie. A client that sends the cookie back
/// has that episode to itself, and all other requests share the latest that nobody has claimed. Thread-safe.
class UnnamedSessions
{
public:
    using Handle = std::shared_ptr<SerialSession>;
    struct Entry
    {
        Handle session;
        std::string cookie = newId();
        bool isClaimed = false;
        /// It has had a request without its cookie, so nobody will claim it.
        bool isShared = false;
    };

    /// Beyond `most`, the one that has been silent for longest is dropped.
    UnnamedSessions(EnvironmentSource source, int most);

    /// For a reset. `cookie` may be empty, or of a session that has ended.
    Entry begin(const std::string &cookie);
    /// For any other request. Null if the cookie's session has ended.
    Handle find(const std::string &cookie);

    void drop(const std::string &cookie);

    std::vector<Handle> all() const;
    /// Leaves the one that is shared.
    void closeIdle(SerialSession::Clock::time_point cutoff);

private:
    using Entries = std::list<Entry>;

    Entries::iterator add();
    Entries::iterator latestUnclaimed();

    const EnvironmentSource m_source;
    const int m_most;
    mutable std::mutex m_mutex;
    /// The latest first.
    Entries m_entries;
    qint64 m_added = 0;
};

} // namespace es
