#pragma once

#include "core/server/lostepisodes.h"
#include "core/server/service.h"

#include <map>

namespace es {

/// The sessions of a Python app: which worker has each, and whether there is room for another. Thread-safe.
class HostedPool
{
public:
    /// How the launcher's processes are reached.
    struct Workers
    {
        quint16 httpPort = 0;
        /// The abstract Unix socket of each worker.
        QStringList links;
        QByteArray key;
    };
    struct Applicant
    {
        SharedSession session;
        /// The studio's own sessions take a slot, but are not listed or counted.
        bool isListed = true;
        /// It takes no slot, and belongs to what the first worker serves over HTTP: a page or a session.
        bool attaches = false;
    };

    HostedPool(Workers workers, const Service::Setup &setup);

    const Workers &workers() const { return m_workers; }
    Monitor &monitor() { return m_monitor; }

    /// The app's own limit of sessions, or 0 if it is not known.
    void setAppLimit(int limit) { m_capacity = limit > 0 ? std::min(limit, m_allowed) : m_allowed; }
    int capacity() const { return m_capacity; }
    bool isFull() const;
    void stopAdmitting() { m_isStopping = true; }
    bool isStopping() const { return m_isStopping; }

    /// Gives the session a slot, and returns the link of the worker that has the fewest.
    Answer<QString> admit(const Applicant &applicant);
    /// The app has accepted the session. Returns its observer, or null.
    WatchableSession::Observer noteOpened(const std::string &id, const QString &peer);
    /// The client has gone. The slot stays taken until the worker has closed the environment.
    void noteLeft(const std::string &id, const QString &reason);
    void release(const std::string &id);
    bool willHaveRoom() const;

    LostEpisodes &lostEpisodes() { return m_lostEpisodes; }

    /// These three are about the listed sessions that are open.
    int count() const;
    std::vector<SharedSession> sessions() const;
    SharedSession find(const std::string &id) const;

private:
    enum class Stage { Admitted, Open, Left };
    struct Entry
    {
        bool isShown() const { return applicant.isListed && stage == Stage::Open; }

        Applicant applicant;
        std::size_t worker = 0;
        Stage stage = Stage::Admitted;
    };

    void setStage(Entry &entry, Stage stage);

    const Workers m_workers;
    const int m_allowed;
    const std::function<void(int)> m_countChanged;
    Monitor m_monitor;
    std::atomic_int m_capacity = m_allowed;
    std::atomic_bool m_isStopping = false;
    mutable std::mutex m_mutex;
    std::map<std::string, Entry> m_entries;
    std::vector<int> m_slotsByWorker = std::vector<int>(m_workers.links.size());
    int m_slots = 0;
    int m_shown = 0;
    LostEpisodes m_lostEpisodes;
};

} // namespace es
