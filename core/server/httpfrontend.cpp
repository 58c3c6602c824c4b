#include "httpfrontend.h"

#include "core/base/platform.h"
#include "core/base/text.h"

#include <QHttpServerRequest>
#include <QNetworkProxy>
#include <QTcpServer>

namespace es {
namespace {

constexpr bool qtInvitesBodies = QT_VERSION >= QT_VERSION_CHECK(6, 8, 0);

HttpRequest toHttpRequest(const QHttpServerRequest &parsed)
{
    HttpRequest request{{}, parsed.url().path(), parsed.query(), {}, parsed.body()};
    request.hadTrailingSlash = request.path.endsWith('/');
    if (request.hadTrailingSlash)
        request.path.chop(1);
#if QT_VERSION < QT_VERSION_CHECK(6, 8, 0)
    const auto headers = parsed.headers();
#else
    const auto headers = parsed.headers().toListOfPairs();
#endif
    for (const auto &[name, value] : headers)
        request.headers.insert(name.toLower(), value);
    return request;
}

} // namespace

class HttpFrontend::Listener : public QTcpServer
{
public:
    explicit Listener(HttpFrontend *frontend) : QTcpServer(frontend), m_frontend(frontend)
    {
        setProxy(QNetworkProxy::NoProxy);
        // With Qt's default of 50, a trainer that opens its sessions at once waits a second for each retry.
        setListenBacklogSize(limits::sessions);
        // Qt stops accepting for good when descriptors run out.
        connect(this, &QTcpServer::acceptError, this, [this] {
            QTimer::singleShot(std::chrono::milliseconds(100), this, &QTcpServer::resumeAccepting);
        });
    }

protected:
    void incomingConnection(qintptr descriptor) override
    {
        auto *connection =
            new HttpConnection(m_frontend->m_options, m_frontend->m_handlers.request, !qtInvitesBodies, this);
        if (!connection->setSocketDescriptor(descriptor)) {
            delete connection;
            return;
        }
        connection->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        platform::keepAlive(descriptor);
        connect(connection, &QIODevice::readyRead, this,
                [this, connection] { m_frontend->m_reading = connection; });
        addPendingConnection(connection);
    }

private:
    HttpFrontend *m_frontend;
};

HttpFrontend::HttpFrontend(const ServerOptions &options, Handlers handlers)
    : m_options(options), m_handlers(std::move(handlers))
{
    connect(this, &QAbstractHttpServer::newWebSocketConnection, this, &HttpFrontend::takeWebSockets);
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
    addWebSocketUpgradeVerifier(this, [this](const QHttpServerRequest &request) {
        return admitUpgrade(m_reading, toHttpRequest(request))
                   ? QHttpServerWebSocketUpgradeResponse::accept()
                   : QHttpServerWebSocketUpgradeResponse::passToNext();
    });
#endif
}

Result<quint16> HttpFrontend::start()
{
    auto *listener = new Listener(this);
    if (!listener->listen(m_options.address, m_options.port)) {
        const bool taken = listener->serverError() == QAbstractSocket::AddressInUseError;
        return fail(ErrorCode::Unavailable,
                    compose("Port %1 on %2 cannot be opened: %3.", m_options.port,
                            m_options.address.toString(),
                            taken ? QString("another program is using it") : listener->errorString()),
                    "Choose another with --port.");
    }
    bind(listener);
    return listener->serverPort();
}

#if QT_VERSION < QT_VERSION_CHECK(6, 5, 0)
bool HttpFrontend::handleRequest(const QHttpServerRequest &request, QTcpSocket * /*socket*/)
{
    // Qt's own test. For such a request, the result says whether to upgrade.
    if (request.value("connection").toLower().contains("upgrade")
        && request.value("upgrade").toLower() == "websocket")
        return admitUpgrade(m_reading, toHttpRequest(request));
    m_reading->submit(toHttpRequest(request));
    return true;
}
#else
bool HttpFrontend::handleRequest(const QHttpServerRequest &request, QHttpServerResponder & /*responder*/)
{
    m_reading->submit(toHttpRequest(request));
    return true;
}
#endif

bool HttpFrontend::admitUpgrade(HttpConnection *connection, HttpRequest request)
{
    std::optional<HttpResponse> refusal = m_handlers.checkUpgrade(request);
    if (!refusal && !connection->canUpgrade())
        refusal = HttpResponse::failure(400, "A WebSocket cannot open while responses are pending");
    if (refusal) {
        connection->reject(std::move(*refusal));
        return false;
    }
    std::erase_if(m_upgrades, [](const Upgrade &upgrade) { return upgrade.connection.isNull(); });
    m_upgrades.push_back({connection, std::move(request)});
    return true;
}

void HttpFrontend::takeWebSockets()
{
    while (std::unique_ptr<QWebSocket> socket = nextPendingWebSocketConnection()) {
        const auto found = std::ranges::find_if(m_upgrades, [&](const Upgrade &upgrade) {
            return upgrade.connection && upgrade.connection->peerPort() == socket->peerPort()
                   && upgrade.connection->peerAddress() == socket->peerAddress();
        });
        if (found == m_upgrades.end())
            continue;
        const Upgrade upgrade = std::move(*found);
        m_upgrades.erase(found);
        upgrade.connection->stopTimers();
        m_handlers.webSocket(std::move(socket), upgrade.connection, upgrade.request);
    }
}

} // namespace es
