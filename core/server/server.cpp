#include "server.h"

#include "accesspolicy.h"
#include "httpfrontend.h"
#include "routes.h"
#include "socketsession.h"

#include "core/base/platform.h"

#include <QEventLoop>

#include <future>

namespace es {
namespace {

/// Everything that lives on the server's thread.
class Service
{
public:
    Service(const EnvironmentSource &source, ServerOptions options, std::shared_ptr<SessionPool> pool)
        : m_options(std::move(options)),
          m_pool(std::move(pool)),
          m_routes(source, m_pool, m_options),
          m_frontend(m_options, {std::bind_front(&Routes::handle, &m_routes),
                                 std::bind_front(&Service::checkUpgrade, this),
                                 std::bind_front(&Service::openSocket, this)})
    {
        using namespace std::chrono_literals;
        if (m_options.idleTime > 0ms) {
            m_idleSweep.callOnTimeout([this] { m_pool->closeIdle(m_options.idleTime); });
            m_idleSweep.start(std::clamp<std::chrono::milliseconds>(m_options.idleTime / 4, 10ms, 1min));
        }
    }

    Result<quint16> listen() { return m_frontend.start(); }
    const Mailbox::Address &address() const { return m_mailbox.address(); }

private:
    std::optional<HttpResponse> checkUpgrade(const HttpRequest &request) const
    {
        if (request.path != "/ws" && request.path != "/mcp")
            return HttpResponse::failure(403, "WebSockets are served at /ws and /mcp");
        if (!request.headers.contains("sec-websocket-key"))
            return HttpResponse::failure(400, "The WebSocket handshake is malformed");
        return checkAccess(request, m_options);
    }

    void openSocket(std::unique_ptr<QWebSocket> socket, QTcpSocket *transport, const HttpRequest &request)
    {
        const Dialect dialect = request.path == "/mcp" ? Dialect::JsonRpc : Dialect::OpenEnv;
        const QString sessionId = request.query.queryItemValue("session_id", QUrl::FullyDecoded);
        new SocketSession(std::move(socket), transport,
                          {dialect, m_pool, sessionId.toStdString(), m_options.idleTime}, &m_sockets);
    }

    const ServerOptions m_options;
    std::shared_ptr<SessionPool> m_pool;
    Routes m_routes;
    HttpFrontend m_frontend;
    /// After the frontend, so that each WebSocket says goodbye while its transport still exists.
    QObject m_sockets;
    Mailbox m_mailbox{&m_sockets};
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

    server->m_pool = std::make_shared<SessionPool>(source, options.maxSessions, countChanged);

    std::promise<Result<quint16>> listening;
    std::future<Result<quint16>> port = listening.get_future();
    server->m_thread.reset(
        QThread::create([=, self = server.get(), listening = std::move(listening)]() mutable {
            Service service(source, options, self->m_pool);
            self->m_onThread = service.address();
            listening.set_value(service.listen());
            QEventLoop().exec();
        }));
    server->m_thread->setObjectName("server");
    if (QAbstractEventDispatcher *dispatcher = platform::createSocketDispatcher())
        server->m_thread->setEventDispatcher(dispatcher);
    server->m_thread->start();

    return port.get().map([&](quint16 number) {
        server->m_url.setScheme("http");
        server->m_url.setHost(options.address.toString());
        server->m_url.setPort(number);
        return std::move(server);
    });
}

SessionPool::Handle Server::session(const std::string &id) const
{
    return id == m_pool->defaultSession()->id() ? m_pool->defaultSession() : m_pool->find(id);
}

void Server::visit(SessionPool::Handle session, SerialSession::Task task) const
{
    m_onThread.post([session = std::move(session), task = std::move(task)] { session->post(task); });
}

Server::~Server()
{
    m_thread->quit();
    m_thread->wait();
}

} // namespace es
