#include "sessionpool.h"

#include "core/base/text.h"

namespace es {

namespace {

int capacityFor(const Environment &environment, int allowed)
{
    return environment.maxSessions > 0 ? std::min(allowed, environment.maxSessions) : allowed;
}

} // namespace

SessionPool::SessionPool(EnvironmentSource source, int capacity, std::function<void(int)> countChanged)
    : m_source(std::move(source)),
      m_capacity(capacityFor(*m_source.current(), capacity)),
      m_countChanged(std::move(countChanged))
{
}

Answer<SessionPool::Handle> SessionPool::open(const std::string &id)
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    return entry == m_entries.end() ? insert(id, false) : entry->second.session;
}

SessionPool::Handle SessionPool::find(const std::string &id) const
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    return entry == m_entries.end() ? nullptr : entry->second.session;
}

std::vector<SessionPool::Handle> SessionPool::sessions() const
{
    const std::scoped_lock lock(m_mutex);
    std::vector<Handle> all(m_defaultSession->progress().turns > 0 ? 1 : 0, m_defaultSession);
    for (const auto &[id, entry] : m_entries)
        all.push_back(entry.session);
    return all;
}

Answer<SessionPool::Handle> SessionPool::attach(const std::string &id)
{
    const std::scoped_lock lock(m_mutex);
    if (id.empty())
        return insert(newId(), true);
    const auto entry = m_entries.find(id);
    if (entry == m_entries.end())
        return refuse("SESSION_ERROR", "Unknown session_id: " + id);
    if (std::exchange(entry->second.attached, true))
        return refuse("SESSION_ERROR", "Session " + id + " already has an attached WebSocket");
    return entry->second.session;
}

void SessionPool::detach(const std::string &id)
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    if (entry == m_entries.end())
        return;
    entry->second.attached = false;
    if (entry->second.closeOnDetach) {
        m_entries.erase(entry);
        announceCount();
    }
}

SessionPool::Closing SessionPool::close(const std::string &id)
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    if (entry == m_entries.end())
        return Closing::Unknown;
    if (entry->second.attached) {
        entry->second.closeOnDetach = true;
        return Closing::WhenDetached;
    }
    m_entries.erase(entry);
    announceCount();
    return Closing::Closed;
}

void SessionPool::closeIdle(std::chrono::milliseconds idleTime)
{
    const std::scoped_lock lock(m_mutex);
    const auto cutoff = SerialSession::Clock::now() - idleTime;
    const auto isIdle = [&](const auto &entry) {
        return !entry.second.attached && entry.second.session->lastActive() < cutoff;
    };
    if (std::erase_if(m_entries, isIdle) > 0)
        announceCount();
}

Answer<SessionPool::Handle> SessionPool::insert(const std::string &id, bool ownedBySocket)
{
    if (std::ssize(m_entries) >= m_capacity) {
        const QString message =
            compose("Server at capacity: %1/%2 sessions active. Cannot accept new connections.",
                    m_entries.size(), m_capacity);
        return refuse("CAPACITY_REACHED", message.toStdString(),
                      {{"active_sessions", m_entries.size()}, {"max_sessions", m_capacity}});
    }
    auto session = std::make_shared<SerialSession>(m_source, id);
    m_entries.emplace(id, Entry{session, ownedBySocket, ownedBySocket});
    announceCount();
    return session;
}

void SessionPool::announceCount() const
{
    if (m_countChanged)
        m_countChanged(static_cast<int>(m_entries.size()));
}

} // namespace es
