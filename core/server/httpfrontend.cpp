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
        if (platform::isAmongLastDescriptors(descriptor, limits::spareDescriptors))
            return platform::closeSocket(descriptor);
        auto *connection = new HttpConnection(m_frontend->m_setup, !qtInvitesBodies, this);
        if (!connection->setSocketDescriptor(descriptor)) {
            delete connection;
            return;
        }
        connection->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        platform::keepAlive(descriptor);
        if (platform::isAmongLastDescriptors(descriptor, limits::descriptorsForRefusals))
            connection->markAsExcess();
        connect(connection, &QIODevice::readyRead, this,
                [this, connection] { m_frontend->m_reading = connection; });
        addPendingConnection(connection);
    }

private:
    HttpFrontend *m_frontend;
};

HttpFrontend::HttpFrontend(HttpConnection::Setup setup, SocketHandlers sockets)
    : m_setup(std::move(setup)), m_sockets(std::move(sockets))
{
    // Qt asks about an upgrade only if this signal is connected. It is always told no, and never emits it.
    connect(this, &QAbstractHttpServer::newWebSocketConnection, this, [] {});
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
    addWebSocketUpgradeVerifier(this, [this](const QHttpServerRequest &request) {
        takeUpgrade(toHttpRequest(request));
        return QHttpServerWebSocketUpgradeResponse::passToNext();
    });
#endif
}

Result<quint16> HttpFrontend::start()
{
    auto *listener = new Listener(this);
    if (!listener->listen(m_setup.options.address, m_setup.options.port)) {
        const bool taken = listener->serverError() == QAbstractSocket::AddressInUseError;
        return fail(ErrorCode::Unavailable,
                    compose("Port %1 on %2 cannot be opened: %3.", m_setup.options.port,
                            m_setup.options.address.toString(),
                            taken ? QString("another program is using it") : listener->errorString()),
                    "Choose another with --port.");
    }
    bind(listener);
    return listener->serverPort();
}

#if QT_VERSION < QT_VERSION_CHECK(6, 5, 0)
bool HttpFrontend::handleRequest(const QHttpServerRequest &request, QTcpSocket * /*socket*/)
{
    // Qt's own test. For such a request, the result says whether Qt should upgrade.
    if (request.value("connection").toLower().contains("upgrade")
        && request.value("upgrade").toLower() == "websocket") {
        takeUpgrade(toHttpRequest(request));
        return false;
    }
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

void HttpFrontend::takeUpgrade(const HttpRequest &request)
{
    if (std::optional<HttpResponse> refusal = m_sockets.check(request))
        m_reading->reject(std::move(*refusal));
    else if (std::shared_ptr<UpgradedSocket> socket = m_reading->upgrade(request))
        m_sockets.open(std::move(socket), request);
}

} // namespace es
