#include "websocketclient.h"

#include "httpget.h"

#include "core/base/text.h"

namespace es {

WebSocketClient::WebSocketClient(QUrl url, QObject *parent) : EnvClient(parent), m_url(std::move(url))
{
    m_socket.setMaxAllowedIncomingMessageSize(limits::replyBytes);
    m_socket.setMaxAllowedIncomingFrameSize(limits::replyBytes + 1);
    connect(&m_socket, &QWebSocket::connected, this, [this] { finishOpening(m_description); });
    connect(&m_socket, &QWebSocket::textMessageReceived, this,
            [this](const QString &message) { receive(message.toStdString()); });
    connect(&m_socket, &QWebSocket::disconnected, this, &WebSocketClient::onDisconnected,
            Qt::QueuedConnection);
#if QT_VERSION < QT_VERSION_CHECK(6, 5, 0)
    const auto errorOccurred = qOverload<QAbstractSocket::SocketError>(&QWebSocket::error);
#else
    const auto errorOccurred = &QWebSocket::errorOccurred;
#endif
    // A refused handshake gives an error and no disconnection.
    connect(&m_socket, errorOccurred, this, [this] {
        if (m_opened)
            onDisconnected();
    });
}

WebSocketClient::~WebSocketClient()
{
    m_socket.disconnect(this);
    if (m_socket.isValid())
        m_socket.close();
}

void WebSocketClient::open(Callback<Description> done)
{
    m_opened = std::move(done);
    if (m_socket.isValid())
        return finishOpening(m_description);
    fetch("/schema", m_description.schemas,
          [this] { fetch("/metadata", m_description.metadata, [this] { openSocket(); }); });
}

void WebSocketClient::transmit(const std::string &message)
{
    m_socket.sendTextMessage(toQString(message));
}

void WebSocketClient::hangUp()
{
    m_socket.abort();
}

QUrl WebSocketClient::route(const QString &path) const
{
    QUrl url = m_url;
    url.setPath(url.path() + path);
    return url;
}

void WebSocketClient::fetch(const QString &path, Json &target, std::function<void()> next)
{
    getJson(m_network, route(path), replyTime(), [this, &target, next = std::move(next)](Result<Json> reply) {
        if (!reply && reply.error().code != ErrorCode::Refused)
            return finishOpening(Failure(reply.error()));
        target = reply.value_or(nullptr);
        next();
    });
}

void WebSocketClient::openSocket()
{
    QUrl url = route("/ws");
    url.setScheme(m_url.scheme() == "https" ? "wss" : "ws");
    m_socket.setProxy(proxyFor(m_url));
    m_socket.open(url);
    if (replyTime().count() > 0) {
        QTimer::singleShot(replyTime(), this, [this] {
            finishOpening(fail(ErrorCode::TimedOut,
                               compose("%1 did not open a WebSocket in time.", m_url.authority())));
        });
    }
}

void WebSocketClient::onDisconnected()
{
    if (m_opened) {
        return finishOpening(fail(ErrorCode::Disconnected,
                                  compose("%1 does not accept a WebSocket at /ws.", m_url.toString()),
                                  "Check that it is an OpenEnv server."));
    }
    // Qt gives this code both when the server refuses our message and when we refuse its reply.
    const bool tooLarge = m_socket.closeCode() == QWebSocketProtocol::CloseCodeTooMuchData;
    // Qt 6.4 takes the code of a restarting server, 1012, for a protocol error and makes up a reason.
    const bool hasReason = !m_socket.closeReason().isEmpty()
                           && m_socket.closeCode() != QWebSocketProtocol::CloseCodeProtocolError;
    const QString reason = hasReason ? compose(" (%1)", m_socket.closeReason()) : QString();
    endSession({ErrorCode::Disconnected,
                compose("The connection to %1 was closed%2.", m_url.authority(), reason),
                tooLarge ? compose("Replies are limited to %1, and servers limit what they take.",
                                   byteLimit(limits::replyBytes))
                         : QString("Check that the server is still running.")});
}

void WebSocketClient::finishOpening(const Result<Description> &result)
{
    if (!m_opened)
        return;
    callLater([done = std::exchange(m_opened, {}), result] { done(result); });
    if (!result)
        endSession(result.error());
}

} // namespace es
