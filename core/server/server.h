#pragma once

#include "environmentsource.h"
#include "service.h"
#include "socketthreads.h"

#include <QUrl>

namespace es {

/// Serves an environment over HTTP, WebSocket and MCP, on threads of its own, until destroyed.
class Server : public QObject
{
    Q_OBJECT

public:
    using MakeService = std::function<std::shared_ptr<Service>(Service::Setup)>;

    /// These return once the port is open.
    static Result<std::unique_ptr<Server>> start(const EnvironmentSource &source,
                                                 const ServerOptions &options);
    static Result<std::unique_ptr<Server>> startWith(const MakeService &make, const ServerOptions &options);

    QUrl url() const { return m_url; }
    int sessionCount() const { return m_sessionCount; }
    std::vector<SharedSession> sessions() const { return m_service->sessions(); }
    SharedSession session(const std::string &id) const { return m_service->session(id); }
    void observeNewSessions(Monitor::MakeObserver make) const
    {
        m_service->monitor().observeNewSessions(std::move(make));
    }
    /// Refuses new sessions from now on. Calls `done` with the number of unfinished sessions, once that
    /// number is 0 or `limit` has passed.
    void drain(std::chrono::milliseconds limit, std::function<void(int)> done);

signals:
    void sessionCountChanged();

private:
    Server() = default;

    Mailbox m_mailbox{this};
    std::shared_ptr<Service> m_service;
    LoopThread m_thread{"server"};
    QUrl m_url;
    int m_sessionCount = 0;
};

} // namespace es
