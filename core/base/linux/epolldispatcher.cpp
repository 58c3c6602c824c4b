#include "epolldispatcher.h"

#include <QCoreApplication>
#include <QSocketNotifier>

#include <algorithm>
#include <limits>
#include <sys/eventfd.h>
#include <thread>
#include <unistd.h>

namespace es::platform {
namespace {

/// By QSocketNotifier::Type.
constexpr std::array<quint32, 3> epollEvents{EPOLLIN, EPOLLOUT, EPOLLPRI};

void control(int epoll, int operation, int descriptor, quint32 events)
{
    epoll_event event = {};
    event.events = events;
    event.data.fd = descriptor;
    epoll_ctl(epoll, operation, descriptor, &event);
}

} // namespace

EpollDispatcher::EpollDispatcher()
    : m_epoll(epoll_create1(EPOLL_CLOEXEC)), m_wakeUp(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    control(m_epoll, EPOLL_CTL_ADD, m_wakeUp, EPOLLIN);
}

EpollDispatcher::~EpollDispatcher()
{
    close(m_wakeUp);
    close(m_epoll);
}

bool EpollDispatcher::processEvents(QEventLoop::ProcessEventsFlags flags)
{
    m_interrupted = false;
    emit awake();
    // Whatever is posted from here on calls wakeUp(), so the wait below cannot sleep through it.
    QCoreApplication::sendPostedEvents();

    int timeout = 0;
    if (flags.testFlag(QEventLoop::WaitForMoreEvents) && !m_interrupted) {
        emit aboutToBlock();
        timeout = m_schedule.empty() ? -1 : remainingTime(m_schedule.begin()->second);
    }
    applyChangedWatches();

    std::array<epoll_event, 256> ready;
    const int count = wait(ready, timeout);
    for (int index = 0; index < count; ++index) {
        if (ready[index].data.fd == m_wakeUp) {
            eventfd_t ignored = 0;
            eventfd_read(m_wakeUp, &ignored);
            m_wakeUpPending = false;
        } else if (!flags.testFlag(QEventLoop::ExcludeSocketNotifiers)) {
            notify(ready[index].data.fd, ready[index].events);
        }
    }
    return fireTimers() || count > 0;
}

// Waking a sleeping core takes longer than a step does. So while requests follow each other closely, and
// only then, the thread looks out for the next one for a moment before it sleeps.
int EpollDispatcher::wait(std::span<epoll_event> ready, int timeout)
{
    constexpr std::chrono::microseconds moment(100);
    constexpr std::chrono::microseconds shortestTimeSlice(700);
    const auto poll = [&](int milliseconds) {
        return epoll_wait(m_epoll, ready.data(), static_cast<int>(ready.size()), milliseconds);
    };
    const Clock::time_point began = Clock::now();
    const bool looksOut = timeout != 0 && m_lastWaitWasBrief && began >= m_coreIsTakenUntil;
    int count = 0;
    while (count == 0 && looksOut && Clock::now() - began < moment) {
        count = poll(0);
        // Lets the client run, if it shares this core.
        if (count == 0)
            std::this_thread::yield();
    }
    const Clock::duration spent = Clock::now() - began;
    if (count == 0)
        count = poll(timeout);
    // Yielding to a busy program costs its whole time slice, whereas a sleeping thread is woken at once. If
    // many requests have arrived meanwhile, the core went to our clients, and nothing was lost.
    if (looksOut && spent > shortestTimeSlice * std::max(count, 1))
        m_coreIsTakenUntil = began + std::min<Clock::duration>(50 * spent, std::chrono::seconds(1));
    m_lastWaitWasBrief = count > 0 && Clock::now() - began < moment;
    return count;
}

void EpollDispatcher::notify(int descriptor, quint32 events)
{
    for (std::size_t type = 0; type < epollEvents.size(); ++type) {
        if ((events & (epollEvents[type] | EPOLLERR | EPOLLHUP)) == 0)
            continue;
        // Looked up each time, because a handler may have closed the socket.
        const auto watch = m_watches.find(descriptor);
        if (watch == m_watches.end() || !watch->second.notifiers[type])
            continue;
        QEvent event(QEvent::SockAct);
        QCoreApplication::sendEvent(watch->second.notifiers[type], &event);
    }
}

void EpollDispatcher::registerSocketNotifier(QSocketNotifier *notifier)
{
    const auto descriptor = static_cast<int>(notifier->socket());
    m_watches[descriptor].notifiers[notifier->type()] = notifier;
    m_changedWatches.push_back(descriptor);
}

void EpollDispatcher::unregisterSocketNotifier(QSocketNotifier *notifier)
{
    const auto watch = m_watches.find(static_cast<int>(notifier->socket()));
    if (watch == m_watches.end() || watch->second.notifiers[notifier->type()] != notifier)
        return;
    watch->second.notifiers[notifier->type()] = nullptr;
    if (watch->second.notifiers != Watch().notifiers) {
        m_changedWatches.push_back(watch->first);
        return;
    }
    // This cannot wait: the descriptor is about to be closed, and its number reused.
    if (watch->second.events != 0)
        control(m_epoll, EPOLL_CTL_DEL, watch->first, 0);
    m_watches.erase(watch);
}

// A socket turns its write notifier on and off again for every reply. Put off until here, the two
// changes cancel out and cost no system call.
void EpollDispatcher::applyChangedWatches()
{
    for (const int descriptor : m_changedWatches) {
        const auto watch = m_watches.find(descriptor);
        if (watch == m_watches.end())
            continue;
        quint32 wanted = 0;
        for (std::size_t type = 0; type < epollEvents.size(); ++type)
            wanted |= watch->second.notifiers[type] ? epollEvents[type] : 0;
        if (wanted != watch->second.events)
            control(m_epoll, watch->second.events == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD, descriptor, wanted);
        watch->second.events = wanted;
    }
    m_changedWatches.clear();
}

void EpollDispatcher::registerTimer(int id, qint64 interval, Qt::TimerType type, QObject *object)
{
    const std::chrono::milliseconds period(interval);
    const Timer &timer = m_timers[id] = {object, period, type, Clock::now() + period};
    m_schedule.emplace(timer.due, id);
}

bool EpollDispatcher::unregisterTimer(int id)
{
    const auto timer = m_timers.find(id);
    if (timer == m_timers.end())
        return false;
    m_schedule.erase({timer->second.due, id});
    m_timers.erase(timer);
    return true;
}

bool EpollDispatcher::unregisterTimers(QObject *object)
{
    const QList<TimerInfo> timers = registeredTimers(object);
    for (const TimerInfo &timer : timers)
        unregisterTimer(timer.timerId);
    return !timers.isEmpty();
}

QList<QAbstractEventDispatcher::TimerInfo> EpollDispatcher::registeredTimers(QObject *object) const
{
    QList<TimerInfo> found;
    for (const auto &[id, timer] : m_timers) {
        if (timer.object == object)
            found.emplace_back(id, static_cast<int>(timer.interval.count()), timer.type);
    }
    return found;
}

int EpollDispatcher::remainingTime(int id)
{
    const auto timer = m_timers.find(id);
    if (timer == m_timers.end())
        return -1;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(timer->second.due - Clock::now());
    return static_cast<int>(std::clamp<qint64>(left.count(), 0, std::numeric_limits<int>::max()));
}

bool EpollDispatcher::fireTimers()
{
    bool fired = false;
    const Clock::time_point now = Clock::now();
    // Strictly before `now`, so that a timer with no interval fires once a pass.
    while (!m_schedule.empty() && m_schedule.begin()->first < now) {
        const int id = m_schedule.begin()->second;
        Timer &timer = m_timers.at(id);
        m_schedule.erase(m_schedule.begin());
        timer.due = now + timer.interval;
        m_schedule.emplace(timer.due, id);
        QTimerEvent event(id);
        QCoreApplication::sendEvent(timer.object, &event);
        fired = true;
    }
    return fired;
}

void EpollDispatcher::wakeUp()
{
    if (!m_wakeUpPending.exchange(true))
        eventfd_write(m_wakeUp, 1);
}

void EpollDispatcher::interrupt()
{
    m_interrupted = true;
    wakeUp();
}

} // namespace es::platform
