#pragma once

#include <QThreadPool>

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>

namespace es {

/// The threads that run environments whose steps may be long. There is one for each core, and more only while
/// tasks wait behind others that sleep or last long: a slow session must hold up only itself.
class SessionWorkers
{
public:
    /// The program has one pool, since its cores are shared. The pool is never destroyed, because that would
    /// wait for a hung environment.
    static SessionWorkers &instance();

    /// The task is never copied, so what it holds is destroyed on the thread that has run it.
    void start(std::function<void()> task);
    /// False if a task is still running after `limit`.
    bool waitForDone(std::chrono::milliseconds limit);

private:
    SessionWorkers();

    [[noreturn]] void supervise();
    void superviseQueue();

    QThreadPool m_pool;
    /// The number of tasks that found no free thread, and how many of those have since got one.
    std::atomic<quint64> m_queued = 0;
    std::atomic<quint64> m_dequeued = 0;
    std::once_flag m_supervised;
};

} // namespace es
