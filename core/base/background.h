#pragma once

#include "json.h"

#include <QObject>

#include <functional>
#include <memory>
#include <stop_token>

/// Helpers that process large values off the calling thread. Small values skip the thread switch.
namespace es {

using SharedJson = std::shared_ptr<const Json>;

/// JSON text of this size takes some milliseconds to parse.
inline constexpr qint64 heavyBytes = 256 * 1024LL;

/// Whether the value's JSON text would be about heavyBytes or more. Cheap for a value of any size.
bool isHeavy(const Json &value);

/// Wraps `value` in a shared pointer that frees a heavy value in the background.
SharedJson share(Json value);

/// Runs `work` on a worker, then `done` on the thread of `context` unless `context` has been destroyed or
/// released (see Owned). `work` must touch only the data that it owns.
void runInBackground(QObject *context, std::function<void()> work, std::function<void()> done);

/// Calls `done(work())`: at once, or if `heavy` through runInBackground().
template<typename Work, typename Done>
void compute(QObject *context, bool heavy, Work work, Done done)
{
    if (!heavy)
        return done(work());
    const auto result = std::make_shared<std::optional<std::invoke_result_t<Work &>>>();
    runInBackground(
        context, [result, work = std::move(work)]() mutable { result->emplace(work()); },
        [result, done = std::move(done)]() mutable { done(std::move(**result)); });
}

/// Runs compute() for requests that supersede each other: one runs at a time, and only the latest waits.
class LatestOnly
{
public:
    /// This object must be a member of `context`.
    explicit LatestOnly(QObject *context) : m_context(context) {}

    template<typename Work, typename Done>
    void run(bool heavy, Work work, Done done)
    {
        if (!heavy) {
            cancel();
            return done(work());
        }
        m_next = [this, work = std::move(work), done = std::move(done)]() mutable {
            compute(m_context, true, std::move(work),
                    [this, done = std::move(done), stop = m_stop.get_token()](auto result) mutable {
                        m_isRunning = false;
                        if (!stop.stop_requested())
                            done(std::move(result));
                        startNext();
                    });
        };
        startNext();
    }

    /// Discards the waiting request, and the result of the running one.
    void cancel();
    bool isBusy() const { return m_isRunning; }

private:
    void startNext();

    QObject *m_context;
    std::function<void()> m_next;
    bool m_isRunning = false;
    std::stop_source m_stop;
};

} // namespace es
