#include "sessionworkers.h"

#include "core/base/platform.h"

#include <algorithm>
#include <limits>
#include <thread>

namespace es {
namespace {

/// Each thread takes a descriptor, and Qt ends the program if there is none.
int affordableThreads()
{
    const platform::ProcessUsage usage = platform::ownUsage();
    const qint64 half = (usage.mostDescriptors - usage.descriptors) / 2;
    return static_cast<int>(std::clamp<qint64>(half - 2, 0, std::numeric_limits<int>::max()));
}

class WorkerTask : public QRunnable
{
public:
    explicit WorkerTask(std::function<void()> task) : m_task(std::move(task)) {}

    /// Adds one to `begun` when it gets a thread.
    void countIn(std::atomic<quint64> &begun) { m_begun = &begun; }

    void run() override
    {
        if (m_begun)
            ++*m_begun;
        m_task();
    }

private:
    const std::function<void()> m_task;
    std::atomic<quint64> *m_begun = nullptr;
};

} // namespace

SessionWorkers &SessionWorkers::instance()
{
    static auto *const workers = new SessionWorkers;
    return *workers;
}

SessionWorkers::SessionWorkers()
{
    constexpr int idleMilliseconds = 5000;
    m_pool.moveToThread(nullptr);
    m_pool.setObjectName("worker");
    m_pool.setMaxThreadCount(platform::usableCores());
    m_pool.setExpiryTimeout(idleMilliseconds);
}

void SessionWorkers::start(std::function<void()> task)
{
    auto *runnable = new WorkerTask(std::move(task));
    if (m_pool.tryStart(runnable))
        return;
    ++m_queued;
    runnable->countIn(m_dequeued);
    m_pool.start(runnable);
    std::call_once(m_supervised, [this] { std::thread([this] { supervise(); }).detach(); });
    m_queued.notify_one();
}

bool SessionWorkers::waitForDone(std::chrono::milliseconds limit)
{
    return m_pool.waitForDone(static_cast<int>(limit.count()));
}

void SessionWorkers::supervise()
{
    platform::nameThisThread("supervisor");
    for (;;) {
        m_queued.wait(m_dequeued);
        superviseQueue();
    }
}

// Returns once nothing waits, and the pool is back at its usual size.
void SessionWorkers::superviseQueue()
{
    using namespace std::chrono_literals;
    constexpr std::chrono::milliseconds tick = 2ms;
    constexpr int ticksOfLongTask = 50ms / tick;
    constexpr int ticksBetweenShrinks = 1s / tick;
    constexpr int mostThreads = std::numeric_limits<short>::max();
    const int cores = platform::usableCores();

    int blockedTicks = 0;
    int stalledTicks = 0;
    int busiest = 0;
    for (int ticks = 1; m_dequeued < m_queued || m_pool.maxThreadCount() > cores; ++ticks) {
        const quint64 dequeuedBefore = m_dequeued;
        const quint64 queuedBefore = m_queued;
        std::this_thread::sleep_for(tick);
        const quint64 dequeued = m_dequeued;
        const auto overdue = static_cast<int>(queuedBefore - std::min(queuedBefore, dequeued));

        // Twice in a row, since a worker may also be caught at a lock.
        blockedTicks = overdue > 0 && platform::runnableThreads(cores) < cores ? blockedTicks + 1 : 0;
        stalledTicks = overdue > 0 && dequeued == dequeuedBefore ? stalledTicks + 1 : 0;
        if (blockedTicks == 2 || stalledTicks == ticksOfLongTask) {
            const int size = m_pool.maxThreadCount();
            m_pool.setMaxThreadCount(
                std::min(size + std::min({size, overdue, affordableThreads()}), mostThreads));
            blockedTicks = stalledTicks = 0;
        }
        busiest = std::max(busiest, m_pool.activeThreadCount());
        if (ticks % ticksBetweenShrinks == 0)
            m_pool.setMaxThreadCount(std::max(cores, std::exchange(busiest, 0)));
    }
}

} // namespace es
