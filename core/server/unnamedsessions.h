#pragma once

#include "serialsession.h"

#include <list>

namespace es {

/// The episodes of HTTP requests that name no session. They take no slots, so curl cannot lock a trainer out.
///
/// Each reset without a cookie begins a new session and returns its cookie. A client that sends the cookie
/// back has that session to itself. All other requests share the latest unclaimed one. Thread-safe.
class UnnamedSessions
{
public:
    using Handle = std::shared_ptr<SerialSession>;
    struct Entry
    {
        Handle session;
        std::string cookie = newId();
        bool isClaimed = false;
        /// The session has had a request without its cookie, so nobody will claim it.
        bool isShared = false;
    };

    /// Beyond `most` sessions, the one that has been idle longest is dropped.
    UnnamedSessions(EnvironmentSource source, int most);

    /// Returns the session for a reset. `cookie` may be empty, or belong to a session that has ended.
    Entry begin(const std::string &cookie);
    /// Returns the session for any request but a reset. Null if the cookie's session has ended.
    Handle find(const std::string &cookie);

    void drop(const std::string &cookie);

    std::vector<Handle> all() const;
    /// Closes the sessions that have been idle since `cutoff`, except the shared one.
    void closeIdle(SerialSession::Clock::time_point cutoff);

private:
    using Entries = std::list<Entry>;

    Entries::iterator add();
    Entries::iterator latestUnclaimed();

    const EnvironmentSource m_source;
    const int m_most;
    mutable std::mutex m_mutex;
    /// Ordered latest first.
    Entries m_entries;
    qint64 m_added = 0;
};

} // namespace es
