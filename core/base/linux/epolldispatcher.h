#pragma once

#include <QAbstractEventDispatcher>

#include <array>
#include <atomic>
#include <chrono>
#include <set>
#include <span>
#include <sys/epoll.h>
#include <unordered_map>
#include <vector>

namespace es::platform {

/// Qt's dispatchers hand every open socket to poll() on every pass, so idle sessions slow a busy one.
/// With epoll a pass costs only what is ready.
class EpollDispatcher final : public QAbstractEventDispatcher
{
public:
    EpollDispatcher();
    ~EpollDispatcher() override;

    bool isUsable() const { return m_epoll >= 0 && m_wakeUp >= 0; }

    bool processEvents(QEventLoop::ProcessEventsFlags flags) override;
    void registerSocketNotifier(QSocketNotifier *notifier) override;
    void unregisterSocketNotifier(QSocketNotifier *notifier) override;
    void registerTimer(int id, qint64 interval, Qt::TimerType type, QObject *object) override;
    bool unregisterTimer(int id) override;
    bool unregisterTimers(QObject *object) override;
    QList<TimerInfo> registeredTimers(QObject *object) const override;
    int remainingTime(int id) override;
    void wakeUp() override;
    void interrupt() override;

private:
    using Clock = std::chrono::steady_clock;

    struct Watch
    {
        /// Indexed by QSocketNotifier::Type.
        std::array<QSocketNotifier *, 3> notifiers = {};
        /// The events currently registered with epoll.
        quint32 events = 0;
    };

    struct Timer
    {
        QObject *object = nullptr;
        std::chrono::milliseconds interval = {};
        Qt::TimerType type = Qt::CoarseTimer;
        Clock::time_point due = {};
    };

    void applyChangedWatches();
    int wait(std::span<epoll_event> ready, int timeout);
    void notify(int descriptor, quint32 events);
    bool fireTimers();

    int m_epoll;
    int m_wakeUp;
    bool m_lastWaitWasBrief = false;
    Clock::time_point m_coreIsTakenUntil;
    std::atomic_bool m_wakeUpPending = false;
    std::atomic_bool m_interrupted = false;
    std::unordered_map<int, Watch> m_watches;
    std::vector<int> m_changedWatches;
    std::unordered_map<int, Timer> m_timers;
    std::set<std::pair<Clock::time_point, int>> m_schedule;
};

} // namespace es::platform
