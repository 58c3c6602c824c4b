#pragma once

#include "serveroptions.h"
#include "sessionpool.h"
#include "socketthreads.h"

#include <QUrl>

namespace es {

/// Serves an environment over HTTP, WebSocket and MCP, on threads of its own, until destroyed.
class Server : public QObject
{
    Q_OBJECT

public:
    /// Returns once the port is open.
    static Result<std::unique_ptr<Server>> start(const EnvironmentSource &source,
                                                 const ServerOptions &options);

    QUrl url() const { return m_url; }
    int sessionCount() const { return m_sessionCount; }
    std::vector<SessionPool::Handle> sessions() const { return m_pool->sessions(); }
    SessionPool::Handle session(const std::string &id) const;
    /// Runs `task` between the session's own requests. Use this from other threads, where
    /// SerialSession::post() could end up running the session's requests too.
    void visit(SessionPool::Handle session, SerialSession::Task task) const;
    /// Refuses new sessions from now on. Calls `done` with the number of unfinished sessions, once that
    /// number is 0 or `limit` has passed.
    void drain(std::chrono::milliseconds limit, std::function<void(int)> done);

signals:
    void sessionCountChanged();

private:
    Server() = default;

    Mailbox m_mailbox{this};
    std::shared_ptr<SessionPool> m_pool;
    LoopThread m_thread{"server"};
    QUrl m_url;
    int m_sessionCount = 0;
};

} // namespace es
