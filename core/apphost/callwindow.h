#pragma once

#include <QTimer>

#include <chrono>
#include <deque>

namespace es {

/// Limits how many calls wait inside one worker for Python's interpreter lock. Each waiting thread wakes
/// every 5 ms, so a thousand of them take all of the processor. A call that has started does not count,
/// however long it sleeps or computes.
class CallWindow : public QObject
{
public:
    class Caller
    {
    public:
        /// Sends the call. With `wantsReceipt`, the worker is to say when it starts on the call.
        virtual void sendCall(bool wantsReceipt) = 0;

    protected:
        ~Caller() = default;
    };

    /// The window of a worker, for the sessions whose parent is `home`.
    static CallWindow *of(const QString &worker, QObject *home);

    /// Calls sendCall(), at once or in the caller's turn. A caller has one call at a time.
    void request(Caller *caller);
    /// The call has started, or has been answered.
    void release(Caller *caller);
    void forget(Caller *caller);

private:
    using Clock = std::chrono::steady_clock;
    struct Place
    {
        Caller *caller;
        Clock::time_point deadline;
    };

    explicit CallWindow(QObject *home);

    void fill();
    void expire();

    std::vector<Place> m_places;
    std::deque<Caller *> m_waiting;
    /// Receipts cost a quick step a fifth of its time, so they are asked for only after a slow call.
    int m_receiptsLeft = 0;
    QTimer m_timer{this};
};

} // namespace es
