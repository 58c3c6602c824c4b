#include "monitor.h"

#include "core/base/text.h"

namespace es {

void Monitor::noteOpened(const std::string &session, const QString &peer)
{
    m_metrics.countSession();
    if (!m_log)
        return;
    Json event{{"level", "info"}, {"event", "session_opened"}, {"session", session}};
    if (!peer.isEmpty())
        event["peer"] = peer.toStdString();
    m_log(std::move(event));
}

void Monitor::noteClosed(const std::string &session, std::int64_t turns, const QString &reason)
{
    if (!m_log)
        return;
    Json event{{"level", "info"}, {"event", "session_closed"}, {"session", session}, {"turns", turns}};
    if (!reason.isEmpty())
        event["message"] = reason.toStdString();
    m_log(std::move(event));
}

void Monitor::noteReply(const ReplySummary &reply, std::chrono::nanoseconds time, const std::string &session,
                        const QString &peer)
{
    m_metrics.countReply(reply, time);
    if (m_log && !reply.errorCode.empty())
        logError(reply, session, peer);
}

void Monitor::observeNewSessions(MakeObserver make)
{
    const std::scoped_lock lock(m_mutex);
    m_makeObserver = std::move(make);
}

WatchableSession::Observer Monitor::observerFor(const std::string &session)
{
    const std::scoped_lock lock(m_mutex);
    return m_makeObserver ? m_makeObserver(session) : nullptr;
}

// A trainer with a bug can make a hundred thousand errors a second.
void Monitor::logError(const ReplySummary &reply, const std::string &session, const QString &peer)
{
    constexpr qsizetype longestMessage = 500;
    const std::scoped_lock lock(m_mutex);
    if (const auto now = std::chrono::steady_clock::now(); now - m_secondBegan >= std::chrono::seconds(1)) {
        m_secondBegan = now;
        m_errorsThisSecond = 0;
    }
    if (++m_errorsThisSecond > mostErrorsLoggedASecond) {
        ++m_errorsLeftOut;
        return;
    }
    const bool isOurs = reply.errorCode == "EXECUTION_ERROR" || reply.errorCode == "FACTORY_ERROR";
    Json event{{"level", isOurs ? "error" : "warning"},
               {"event", "request_failed"},
               {"code", reply.errorCode},
               {"message", shortened(toQString(reply.errorMessage), longestMessage).toStdString()}};
    if (!session.empty())
        event["session"] = session;
    if (!peer.isEmpty())
        event["peer"] = peer.toStdString();
    if (m_errorsLeftOut > 0)
        event["left_out"] = std::exchange(m_errorsLeftOut, 0);
    m_log(std::move(event));
}

} // namespace es
