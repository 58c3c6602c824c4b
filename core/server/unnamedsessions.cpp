#include "unnamedsessions.h"

#include "core/base/text.h"

namespace es {

UnnamedSessions::UnnamedSessions(EnvironmentSource source, int most)
    : m_source(std::move(source)), m_most(most)
{
}

UnnamedSessions::Entry UnnamedSessions::begin(const std::string &cookie)
{
    const std::scoped_lock lock(m_mutex);
    auto entry = std::ranges::find(m_entries, cookie, &Entry::cookie);
    if (entry == m_entries.end()) {
        entry = latestUnclaimed();
        if (entry == m_entries.end() || entry->session->progress().episodes > 0 || !entry->isShared)
            entry = add();
    }
    entry->isClaimed = !cookie.empty();
    entry->isShared = false;
    return *entry;
}

UnnamedSessions::Handle UnnamedSessions::find(const std::string &cookie)
{
    const std::scoped_lock lock(m_mutex);
    if (!cookie.empty()) {
        const auto entry = std::ranges::find(m_entries, cookie, &Entry::cookie);
        if (entry == m_entries.end())
            return nullptr;
        entry->isClaimed = true;
        return entry->session;
    }
    auto entry = latestUnclaimed();
    if (entry == m_entries.end())
        entry = add();
    if (!std::exchange(entry->isShared, true)) {
        std::erase_if(m_entries, [session = entry->session](const Entry &each) {
            return each.isShared && !each.isClaimed && each.session != session;
        });
    }
    return entry->session;
}

void UnnamedSessions::drop(const std::string &cookie)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_entries, [&](const Entry &each) { return each.cookie == cookie; });
}

std::vector<UnnamedSessions::Handle> UnnamedSessions::all() const
{
    const std::scoped_lock lock(m_mutex);
    return mapped<std::vector<Handle>>(m_entries, &Entry::session);
}

void UnnamedSessions::closeIdle(SerialSession::Clock::time_point cutoff)
{
    const std::scoped_lock lock(m_mutex);
    const auto latest = latestUnclaimed();
    const Handle shared = latest == m_entries.end() ? nullptr : latest->session;
    std::erase_if(m_entries, [&](const Entry &each) {
        return each.session != shared && each.session->lastActive() < cutoff;
    });
}

UnnamedSessions::Entries::iterator UnnamedSessions::add()
{
    if (std::ssize(m_entries) >= m_most)
        m_entries.erase(std::ranges::min_element(
            m_entries, {}, [](const Entry &each) { return each.session->lastActive(); }));
    const std::string number = ++m_added == 1 ? "" : " (" + std::to_string(m_added) + ')';
    return m_entries.insert(m_entries.begin(),
                            {std::make_shared<SerialSession>(m_source, "HTTP, no session id" + number)});
}

UnnamedSessions::Entries::iterator UnnamedSessions::latestUnclaimed()
{
    return std::ranges::find(m_entries, false, &Entry::isClaimed);
}

} // namespace es
