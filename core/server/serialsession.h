#pragma once

#include "session.h"

#include <chrono>
#include <functional>
#include <list>
#include <mutex>

namespace es {

/// Runs tasks on a Session one at a time and in order. They run on a worker, so that a slow one holds up
/// only its own session, unless the environment promises short steps: those run inside post().
class SerialSession : public std::enable_shared_from_this<SerialSession>
{
public:
    using Clock = std::chrono::steady_clock;
    using Task = std::function<void(Session &)>;

    /// An input larger than this is slow to parse, however short the step is.
    static constexpr qint64 longestShortInput = 64 * limits::kibibyte;

    explicit SerialSession(const EnvironmentSource &source, std::string id = newId());
    ~SerialSession();

    /// May be called from any thread. `task` must not throw, and has `inputBytes` to parse.
    void post(Task task, qint64 inputBytes = 0);

    /// Runs `task` at once if steps are short and no other task waits or runs. Otherwise returns false.
    bool runNow(const std::invocable<Session &> auto &task)
    {
        if (!m_runsInline || !claim())
            return false;
        task(*m_session);
        drain(Place::Caller);
        return true;
    }

    const std::string &id() const { return m_id; }
    const SessionProgress &progress() const { return m_session->progress(); }
    bool wasReset() const { return m_session->wasReset(); }
    bool runsInline() const { return m_runsInline; }
    /// When the last task ended; now, if one is waiting or running.
    Clock::time_point lastActive() const;

    /// Waits for every worker in the program, and returns false if an environment is still busy.
    static bool waitForWorkers(std::chrono::milliseconds limit);

private:
    enum class Place { Caller, Worker };
    struct Waiting
    {
        Task task;
        bool isShort;
    };

    bool claim();
    void drain(Place place);

    const std::string m_id;
    const bool m_runsInline;
    std::shared_ptr<Session> m_session;

    mutable std::mutex m_mutex;
    std::list<Waiting> m_tasks;
    bool m_draining = false;
    Clock::time_point m_lastActive = Clock::now();
};

} // namespace es
