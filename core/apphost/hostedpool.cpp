#include "hostedpool.h"

namespace es {

HostedPool::HostedPool(Workers workers, const Service::Setup &setup)
    : m_workers(std::move(workers)),
      m_allowed(setup.options.maxSessions),
      m_countChanged(setup.countChanged),
      m_monitor(setup.options.log)
{
}

bool HostedPool::isFull() const
{
    const std::scoped_lock lock(m_mutex);
    return m_slots >= m_capacity;
}

Answer<QString> HostedPool::admit(const Applicant &applicant)
{
    const std::scoped_lock lock(m_mutex);
    std::size_t worker = 0;
    if (!applicant.attaches) {
        if (m_isStopping)
            return tl::unexpected(stoppingRefusal());
        if (m_slots >= m_capacity)
            return tl::unexpected(capacityRefusal(m_slots, m_capacity));
        worker = std::ranges::min_element(m_slotsByWorker) - m_slotsByWorker.begin();
        ++m_slotsByWorker[worker];
        ++m_slots;
    }
    m_entries.emplace(applicant.session->id(), Entry{applicant, worker});
    return m_workers.links[static_cast<qsizetype>(worker)];
}

WatchableSession::Observer HostedPool::noteOpened(const std::string &id, const QString &peer)
{
    const std::scoped_lock lock(m_mutex);
    m_monitor.noteOpened(id, peer);
    Entry &entry = m_entries.at(id);
    setStage(entry, Stage::Open);
    return entry.isShown() ? m_monitor.observerFor(id) : nullptr;
}

void HostedPool::noteLeft(const std::string &id, const QString &reason)
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    if (entry == m_entries.end())
        return;
    if (entry->second.stage == Stage::Open)
        m_monitor.noteClosed(id, entry->second.applicant.session->progress().turns, reason);
    setStage(entry->second, Stage::Left);
}

void HostedPool::release(const std::string &id)
{
    noteLeft(id, {});
    const std::scoped_lock lock(m_mutex);
    if (const auto entry = m_entries.extract(id); entry && !entry.mapped().applicant.attaches) {
        --m_slotsByWorker[entry.mapped().worker];
        --m_slots;
    }
}

bool HostedPool::willHaveRoom() const
{
    const std::scoped_lock lock(m_mutex);
    const auto hasLeft = [](const auto &entry) { return entry.second.stage == Stage::Left; };
    return !m_isStopping && (m_slots < m_capacity || std::ranges::any_of(m_entries, hasLeft));
}

int HostedPool::count() const
{
    const std::scoped_lock lock(m_mutex);
    return m_shown;
}

std::vector<SharedSession> HostedPool::sessions() const
{
    const std::scoped_lock lock(m_mutex);
    std::vector<SharedSession> shown;
    for (const auto &[id, entry] : m_entries) {
        if (entry.isShown())
            shown.push_back(entry.applicant.session);
    }
    return shown;
}

SharedSession HostedPool::find(const std::string &id) const
{
    const std::scoped_lock lock(m_mutex);
    const auto entry = m_entries.find(id);
    return entry != m_entries.end() && entry->second.isShown() ? entry->second.applicant.session : nullptr;
}

void HostedPool::setStage(Entry &entry, Stage stage)
{
    const bool wasShown = entry.isShown();
    entry.stage = stage;
    if (entry.isShown() != wasShown)
        m_countChanged(m_shown += wasShown ? -1 : 1);
}

} // namespace es
