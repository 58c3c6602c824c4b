#pragma once

#include "metrics.h"
#include "watchablesession.h"

#include "core/base/json.h"

#include <QString>

#include <functional>

namespace es {

/// Collects a server's events for its metrics, its log and a recorder. Thread-safe.
class Monitor
{
public:
    /// Gets an object with `level`, `event` and its fields, on any thread, and must not block.
    using Log = std::function<void(Json)>;
    /// Gives the observer of a session that has just opened, or null. It runs on any thread, and must not
    /// block.
    using MakeObserver = std::function<WatchableSession::Observer(const std::string &session)>;

    static constexpr int mostErrorsLoggedASecond = 100;

    explicit Monitor(Log log = {}) : m_log(std::move(log)) {}

    /// `peer` is empty for a session that no socket owns.
    void noteOpened(const std::string &session, const QString &peer);
    void noteClosed(const std::string &session, std::int64_t turns, const QString &reason);
    void noteReply(const ReplySummary &reply, std::chrono::nanoseconds time, const std::string &session,
                   const QString &peer = {});

    /// Unlike WatchableSession::observe(), this is in time for a session's first turn.
    void observeNewSessions(MakeObserver make);
    /// A pool calls this before another thread can find the session, so that it gets one recording only.
    WatchableSession::Observer observerFor(const std::string &session);

    const Metrics &metrics() const { return m_metrics; }

private:
    void logError(const ReplySummary &reply, const std::string &session, const QString &peer);

    const Log m_log;
    Metrics m_metrics;
    std::mutex m_mutex;
    MakeObserver m_makeObserver;
    std::chrono::steady_clock::time_point m_secondBegan;
    int m_errorsThisSecond = 0;
    std::int64_t m_errorsLeftOut = 0;
};

} // namespace es
