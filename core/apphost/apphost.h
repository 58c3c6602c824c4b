#pragma once

#include "hostedmcp.h"

namespace es {

/// Serves a Python app. It owns the limits, the token, the metrics and the sessions. The launcher's workers
/// run the sessions, and the first of them answers the app's HTTP routes.
class AppHost final : public Service
{
public:
    /// A client that sends this header is the studio itself, whose session is not listed.
    static constexpr const char *ownClientHeader = "x-envstudio-own";

    struct App
    {
        mcp::Identity identity;
        bool isWatchable = false;
    };

    AppHost(App app, HostedPool::Workers workers, Setup setup);

    /// Takes what a worker that is ready says of the app. Any thread may call it.
    void describe(const Json &description);

    void handle(const HttpRequest &request, Respond respond) override;
    std::optional<HttpResponse> checkSocketPath(const QString &) const override { return std::nullopt; }
    void closeIdle(std::chrono::milliseconds idleTime) override { m_mcp.closeIdle(idleTime); }
    QObject *openSocket(UpgradedSocket &socket, const HttpRequest &request, QObject *home) override;

    Monitor &monitor() override { return m_pool.monitor(); }
    std::vector<SharedSession> sessions() const override { return m_pool.sessions(); }
    SharedSession session(const std::string &id) const override { return m_pool.find(id); }
    void stopAdmitting() override { m_pool.stopAdmitting(); }
    bool isStopping() const override { return m_pool.isStopping(); }
    int countUnfinished(std::chrono::milliseconds) const override { return m_pool.count() + m_relayed; }

private:
    /// The host's own response, for an app that lacks the route.
    std::optional<HttpResponse> fallbackFor(const HttpRequest &request);

    const App m_app;
    const ServerOptions m_options;
    HostedPool m_pool;
    HostedMcp m_mcp;
    std::atomic_bool m_hasMcpRoute = false;
    /// The requests that the app has yet to answer.
    std::atomic_int m_relayed = 0;
};

} // namespace es
