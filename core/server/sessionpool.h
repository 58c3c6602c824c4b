#pragma once

#include "lostepisodes.h"
#include "monitor.h"
#include "unnamedsessions.h"

#include <unordered_map>

namespace es {

/// The sessions of one server, by id, within its capacity. Thread-safe.
class SessionPool
{
public:
    using Handle = std::shared_ptr<SerialSession>;
    enum class Closing { Closed, WhenDetached, Unknown };

    /// `countChanged` is called on whichever thread opened or closed a session.
    SessionPool(EnvironmentSource source, int capacity, std::function<void(int)> countChanged = {},
                Monitor::Log log = {});

    /// Returns the session `id`, creating it if needed. It lasts until it is closed or found idle.
    Answer<Handle> open(const std::string &id);
    Handle find(const std::string &id) const;
    UnnamedSessions &unnamed() { return m_unnamed; }
    /// Returns all sessions, including the unnamed ones that have played a turn.
    std::vector<Handle> sessions() const;

    /// For a WebSocket: the existing session `id` or, without an id, a new one that ends with the socket.
    Answer<Handle> attach(const std::string &id, const QString &peer = {});
    /// `reason` is empty if the client has closed the socket.
    void detach(const std::string &id, const QString &reason = {});

    Closing close(const std::string &id);
    void closeIdle(std::chrono::milliseconds idleTime);

    /// No session is made from now on.
    void stopAdmitting() { m_isStopping = true; }
    bool isStopping() const { return m_isStopping; }
    /// Counts the sessions that have a socket, are in the middle of an episode, or were active within `time`.
    int countUnfinished(std::chrono::milliseconds time) const;

    int count() const;
    int capacity() const { return m_capacity; }
    Monitor &monitor() { return m_monitor; }
    LostEpisodes &lostEpisodes() { return m_lostEpisodes; }

private:
    struct Entry
    {
        Handle session;
        bool attached = false;
        bool closeOnDetach = false;
    };
    using Entries = std::unordered_map<std::string, Entry>;

    Answer<Handle> insert(const std::string &id, bool ownedBySocket, const QString &peer);
    Entries::iterator erase(Entries::iterator entry, const QString &reason);
    void announceCount() const;

    const EnvironmentSource m_source;
    const int m_capacity;
    UnnamedSessions m_unnamed{m_source, std::max(1, m_capacity)};
    const std::function<void(int)> m_countChanged;
    Monitor m_monitor;
    LostEpisodes m_lostEpisodes;
    std::atomic_bool m_isStopping = false;
    mutable std::mutex m_mutex;
    Entries m_entries;
};

} // namespace es
