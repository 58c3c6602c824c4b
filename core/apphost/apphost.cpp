#include "apphost.h"

#include "hostedsocket.h"

#include "core/server/accesspolicy.h"
#include "core/server/httprelay.h"

namespace es {

AppHost::AppHost(App app, HostedPool::Workers workers, Setup setup)
    : m_app(std::move(app)),
      m_options(setup.options),
      m_pool(std::move(workers), setup),
      m_mcp(m_pool, m_app.identity, setup.home)
{
}

void AppHost::describe(const Json &description)
{
    m_pool.setAppLimit(static_cast<int>(std::min<qint64>(description.value("limit", qint64(0)), INT_MAX)));
    m_hasMcpRoute = member(description, "mcp") == true;
}

void AppHost::handle(const HttpRequest &request, Respond respond)
{
    if (std::optional<HttpResponse> refusal = checkToken(request, m_options))
        return respond(std::move(*refusal));
    if (request.path == "/mcp" && m_hasMcpRoute && m_mcp.handle(request, respond))
        return;

    const std::optional<HttpResponse> fallback = fallbackFor(request);
    HttpResponse response = fallback.value_or(HttpResponse());
    response.summary.kind = request.path == "/reset"   ? ReplySummary::Reset
                            : request.path == "/step"  ? ReplySummary::Step
                            : request.path == "/state" ? ReplySummary::State
                                                       : ReplySummary::Other;
    ++m_relayed;
    response.relay.reset(
        new RelayOrder{m_pool.workers().httpPort, m_pool.workers().key, fallback.has_value()},
        [this](const RelayOrder *order) {
            --m_relayed;
            delete order;
        });
    respond(std::move(response));
}

std::optional<HttpResponse> AppHost::fallbackFor(const HttpRequest &request)
{
    if (request.path == "/ready")
        return readinessResponse(m_pool.isStopping(), m_pool.isFull());
    if (request.path != "/metrics")
        return std::nullopt;
    const Metrics::Gauges gauges{m_app.identity.name, m_pool.count(), m_pool.capacity(), m_pool.isStopping()};
    return HttpResponse{200, m_pool.monitor().metrics().text(gauges), {}, Metrics::contentType};
}

QObject *AppHost::openSocket(UpgradedSocket &socket, const HttpRequest &request, QObject *home)
{
    // The sockets of the app's own pages are no sessions.
    const bool isSession = request.path == "/ws" || request.path == "/mcp";
    return new HostedSocket(socket,
                            {.pool = m_pool,
                             .head = socket.head,
                             .peer = socket.peer,
                             .dialect = dialectAt(request.path),
                             .isListed = !request.headers.contains(ownClientHeader),
                             .attaches = !isSession || !request.attachedSession().empty(),
                             .isWatchable = m_app.isWatchable},
                            m_options, m_app.identity, home);
}

} // namespace es
