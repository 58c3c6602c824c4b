#include "server.h"

#include "accesspolicy.h"
#include "httpfrontend.h"
#include "routes.h"
#include "socketsession.h"

#include "core/base/platform.h"

#include <QDeadlineTimer>

#include <future>

namespace es {
namespace {

/// Everything that lives on the server's own thread, which accepts connections and speaks HTTP.
class Service : public QObject
{
public:
    Service(const EnvironmentSource &source, ServerOptions options, std::shared_ptr<SessionPool> pool,
            QObject *parent)
        : QObject(parent),
          m_options(std::move(options)),
          m_pool(std::move(pool)),
          m_routes(source, m_pool, m_options),
          m_frontend(
              {m_options, m_pool->monitor(), std::bind_front(&Routes::handle, &m_routes)},
              {std::bind_front(&Service::checkUpgrade, this), std::bind_front(&Service::openSocket, this)}),
          m_socketThreads(m_options.threads > 0 ? m_options.threads : platform::usableCores())
    {
        using namespace std::chrono_literals;
        if (m_options.idleTime > 0ms) {
            m_idleSweep.callOnTimeout([this] { m_pool->closeIdle(m_options.idleTime); });
            m_idleSweep.start(std::clamp<std::chrono::milliseconds>(m_options.idleTime / 4, 10ms, 1min));
        }
    }

    Result<quint16> listen() { return m_frontend.start(); }

private:
    static std::string sessionIdOf(const HttpRequest &request)
    {
        return request.query.queryItemValue("session_id", QUrl::FullyDecoded).toStdString();
    }

    std::optional<HttpResponse> checkUpgrade(const HttpRequest &request) const
    {
        if (request.path != "/ws" && request.path != "/mcp")
            return HttpResponse::failure(403, "WebSockets are served at /ws and /mcp");
        if (std::optional<HttpResponse> refusal = checkAccess(request, m_options))
            return refusal;
        // Refused before the upgrade, so that a proxy can try another replica.
        if (m_pool->isStopping() && sessionIdOf(request).empty())
            return HttpResponse::refusing(SessionPool::stoppingRefusal());
        return checkToken(request, m_options);
    }

    void openSocket(std::shared_ptr<UpgradedSocket> socket, const HttpRequest &request)
    {
        const Dialect dialect = request.path == "/mcp" ? Dialect::JsonRpc : Dialect::OpenEnv;
        m_socketThreads.adopt(
            [socket = std::move(socket),
             setup = SocketSession::Setup{dialect, m_pool, sessionIdOf(request), m_options}](QObject *home) {
                return new SocketSession(*socket, setup, home);
            });
    }

    const ServerOptions m_options;
    std::shared_ptr<SessionPool> m_pool;
    Routes m_routes;
    HttpFrontend m_frontend;
    SocketThreads m_socketThreads;
    QTimer m_idleSweep;
};

} // namespace

Result<std::unique_ptr<Server>> Server::start(const EnvironmentSource &source, const ServerOptions &options)
{
    platform::allowManySockets();
    std::unique_ptr<Server> server(new Server);
    auto countChanged = [self = server.get(), address = server->m_mailbox.address()](int count) {
        address.post([self, count] {
            self->m_sessionCount = count;
            emit self->sessionCountChanged();
        });
    };
    server->m_pool = std::make_shared<SessionPool>(source, options.maxSessions, countChanged, options.log);

    const auto listening = std::make_shared<std::promise<Result<quint16>>>();
    std::future<Result<quint16>> port = listening->get_future();
    server->m_thread.post([source, options, listening, pool = server->m_pool](QObject *home) {
        listening->set_value((new Service(source, options, pool, home))->listen());
    });
    ES_ASSIGN_OR_RETURN(const quint16 number, port.get());
    server->m_url.setScheme("http");
    server->m_url.setHost(options.address.toString());
    server->m_url.setPort(number);
    return server;
}

SessionPool::Handle Server::session(const std::string &id) const
{
    const std::vector<SessionPool::Handle> unnamed = m_pool->unnamed().all();
    const auto found = std::ranges::find(unnamed, id, &SerialSession::id);
    return found == unnamed.end() ? m_pool->find(id) : *found;
}

void Server::visit(SessionPool::Handle session, SerialSession::Task task) const
{
    m_thread.post([session = std::move(session), task = std::move(task)](QObject *) { session->post(task); });
}

void Server::drain(std::chrono::milliseconds limit, std::function<void(int)> done)
{
    constexpr std::chrono::milliseconds pace(50);
    m_pool->stopAdmitting();
    auto *timer = new QTimer(this);
    timer->callOnTimeout(this, [this, timer, pace, deadline = QDeadlineTimer(limit), done = std::move(done)] {
        // One that has only just finished may still have its last reply on the way.
        const int unfinished = m_pool->countUnfinished(pace);
        if (unfinished > 0 && !deadline.hasExpired())
            return timer->start(pace);
        timer->stop();
        done(unfinished);
    });
    timer->start(0);
}

} // namespace es
