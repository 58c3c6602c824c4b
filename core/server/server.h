#pragma once

#include "serveroptions.h"
#include "sessionpool.h"

#include "core/base/mailbox.h"

#include <QThread>
#include <QUrl>

namespace es {

/// Serves an environment over HTTP, WebSocket and MCP, on a thread of its own, until destroyed.
class Server : public QObject
{
    Q_OBJECT

public:
    /// Returns once the port is open.
    static Result<std::unique_ptr<Server>> start(const EnvironmentSource &source,
                                                 const ServerOptions &options);
    ~Server() override;

    QUrl url() const { return m_url; }
    int sessionCount() const { return m_sessionCount; }
    std::vector<SessionPool::Handle> sessions() const { return m_pool->sessions(); }
    SessionPool::Handle session(const std::string &id) const;
    /// Runs `task` between the session's own requests. SerialSession::post() from another thread could end up
    /// running those too.
    void visit(SessionPool::Handle session, SerialSession::Task task) const;

signals:
    void sessionCountChanged();

private:
    Server() = default;

    Mailbox m_mailbox{this};
    std::shared_ptr<SessionPool> m_pool;
    std::unique_ptr<QThread> m_thread;
    Mailbox::Address m_onThread;
    QUrl m_url;
    int m_sessionCount = 0;
};

} // namespace es
