#include "callwindow.h"

#include <QVariant>

namespace es {
namespace {

using namespace std::chrono_literals;

/// Enough that the worker always has a next call.
constexpr std::size_t windowPlaces = 4;
constexpr std::chrono::milliseconds quickCallTime = 2ms;
constexpr std::chrono::milliseconds receiptTime = 100ms;
constexpr int receiptsAfterSlowCall = 256;

} // namespace

CallWindow *CallWindow::of(const QString &worker, QObject *home)
{
    const QByteArray key = "window " + worker.toUtf8();
    if (!home->property(key).isValid())
        home->setProperty(key, QVariant::fromValue<QObject *>(new CallWindow(home)));
    return static_cast<CallWindow *>(home->property(key).value<QObject *>());
}

CallWindow::CallWindow(QObject *home) : QObject(home)
{
    m_timer.setTimerType(Qt::PreciseTimer);
    m_timer.setInterval(quickCallTime);
    m_timer.callOnTimeout(this, &CallWindow::expire);
}

void CallWindow::request(Caller *caller)
{
    m_waiting.push_back(caller);
    fill();
    if (!m_waiting.empty() && !m_timer.isActive())
        m_timer.start();
}

void CallWindow::release(Caller *caller)
{
    if (std::erase_if(m_places, [caller](const Place &place) { return place.caller == caller; }) > 0)
        fill();
}

void CallWindow::forget(Caller *caller)
{
    std::erase(m_waiting, caller);
    release(caller);
}

void CallWindow::fill()
{
    while (!m_waiting.empty() && m_places.size() < windowPlaces) {
        Caller *caller = m_waiting.front();
        m_waiting.pop_front();
        const bool wantsReceipt = m_receiptsLeft > 0;
        m_receiptsLeft -= wantsReceipt ? 1 : 0;
        m_places.push_back({caller, Clock::now() + (wantsReceipt ? receiptTime : quickCallTime)});
        caller->sendCall(wantsReceipt);
    }
}

void CallWindow::expire()
{
    if (std::erase_if(m_places, [now = Clock::now()](const Place &place) { return place.deadline < now; })
        > 0)
        m_receiptsLeft = receiptsAfterSlowCall;
    fill();
    if (m_waiting.empty())
        m_timer.stop();
}

} // namespace es
