#include "sessionpool.h"

namespace es {

namespace {

int capacityFor(const Environment &environment, int allowed)
{
    return environment.maxSessions > 0 ? std::min(allowed, environment.maxSessions) : allowed;
}

} // namespace

SessionPool::SessionPool(EnvironmentSource source, int capacity, std::function<void(int)> countChanged,
                         Monitor::Log log)
    : m_source(std::move(source)),
      m_capacity(capacityFor(*m_source.current(), capacity)),
      m_countChanged(std::move(countChanged)),
      m_monitor(std::move(log))
{
}

Answer<SessionPool::Handle> SessionPool::open(const std::string &id)
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    return entry == m_entries.end() ? insert(id, false, {}) : entry->second.session;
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
    std::vector<Handle> all = m_unnamed.all();
    std::erase_if(all, [](const Handle &session) { return session->progress().turns == 0; });
    for (const auto &[id, entry] : m_entries)
        all.push_back(entry.session);
    return all;
}

Answer<SessionPool::Handle> SessionPool::attach(const std::string &id, const QString &peer)
{
    const std::scoped_lock lock(m_mutex);
    if (id.empty())
        return insert(newId(), true, peer);
    const auto entry = m_entries.find(id);
    if (entry == m_entries.end())
        return refuse("SESSION_ERROR", "Unknown session_id: " + id);
    if (std::exchange(entry->second.attached, true))
        return refuse("SESSION_ERROR", "Session " + id + " already has an attached WebSocket");
    return entry->second.session;
}

void SessionPool::detach(const std::string &id, const QString &reason)
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    if (entry == m_entries.end())
        return;
    entry->second.attached = false;
    if (!entry->second.closeOnDetach)
        return;
    const SerialSession &session = *entry->second.session;
    if (!reason.isEmpty() && session.wasReset() && session.progress().isInEpisode)
        m_lostEpisodes.add();
    erase(entry, reason);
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
    erase(entry, {});
    return Closing::Closed;
}

void SessionPool::closeIdle(std::chrono::milliseconds idleTime)
{
    const std::scoped_lock lock(m_mutex);
    const auto cutoff = SerialSession::Clock::now() - idleTime;
    m_unnamed.closeIdle(cutoff);
    for (auto entry = m_entries.begin(); entry != m_entries.end();) {
        const bool isIdle = !entry->second.attached && entry->second.session->lastActive() < cutoff;
        entry = isIdle ? erase(entry, "The session was silent for too long") : std::next(entry);
    }
}

int SessionPool::countUnfinished(std::chrono::milliseconds time) const
{
    const std::scoped_lock lock(m_mutex);
    const auto cutoff = SerialSession::Clock::now() - time;
    auto unfinished = static_cast<int>(std::ranges::count_if(
        m_unnamed.all(), [&](const Handle &session) { return session->lastActive() > cutoff; }));
    for (const auto &[id, entry] : m_entries) {
        if (entry.attached || entry.session->progress().isInEpisode || entry.session->lastActive() > cutoff)
            ++unfinished;
    }
    return unfinished;
}

int SessionPool::count() const
{
    const std::scoped_lock lock(m_mutex);
    return static_cast<int>(m_entries.size());
}

Answer<SessionPool::Handle> SessionPool::insert(const std::string &id, bool ownedBySocket,
                                                const QString &peer)
{
    if (m_isStopping)
        return tl::unexpected(stoppingRefusal());
    if (std::ssize(m_entries) >= m_capacity)
        return tl::unexpected(capacityRefusal(static_cast<int>(m_entries.size()), m_capacity));
    auto session = std::make_shared<SerialSession>(m_source, id);
    m_entries.emplace(id, Entry{session, ownedBySocket, ownedBySocket});
    m_monitor.noteOpened(id, peer);
    if (WatchableSession::Observer observer = m_monitor.observerFor(id))
        session->post([observer = std::move(observer)](Session &opened) { opened.observe(observer); });
    announceCount();
    return session;
}

SessionPool::Entries::iterator SessionPool::erase(Entries::iterator entry, const QString &reason)
{
    m_monitor.noteClosed(entry->first, entry->second.session->progress().turns, reason);
    const auto next = m_entries.erase(entry);
    announceCount();
    return next;
}

void SessionPool::announceCount() const
{
    if (m_countChanged)
        m_countChanged(static_cast<int>(m_entries.size()));
}

} // namespace es
