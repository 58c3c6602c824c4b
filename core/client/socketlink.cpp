#include "socketlink.h"

#include "proxy.h"

#include "core/base/text.h"

#include <QPointer>
#include <QSslConfiguration>
#include <QTcpSocket>

namespace es {

SocketLink::SocketLink(QObject *parent) : QObject(parent)
{
    m_socket.setMaxAllowedIncomingMessageSize(limits::replyBytes);
    m_socket.setMaxAllowedIncomingFrameSize(limits::replyBytes + 1);
    connect(&m_socket, &QWebSocket::connected, this, [this] {
        m_wasOpen = true;
        limitUnsentBytes();
        // Proxies close a socket that is silent for a minute, and a model may think for longer.
        m_pings.start(std::chrono::seconds(15));
        emit opened();
    });
    m_pings.callOnTimeout(this, [this] { m_socket.ping(); });
    connect(&m_socket, &QWebSocket::textMessageReceived, this, &SocketLink::received);
    connect(&m_socket, &QWebSocket::binaryMessageReceived, this, [this](const QByteArray &bytes) {
        emit received(compose("(a binary message of %1)", byteSize(bytes.size())));
    });
    connect(
        &m_socket, &QWebSocket::disconnected, this, [this] { end(closingReason()); }, Qt::QueuedConnection);
#if QT_VERSION < QT_VERSION_CHECK(6, 5, 0)
    const auto errorOccurred = qOverload<QAbstractSocket::SocketError>(&QWebSocket::error);
#else
    const auto errorOccurred = &QWebSocket::errorOccurred;
#endif
    // A refused handshake gives an error and no disconnection.
    connect(&m_socket, errorOccurred, this, [this] {
        if (!m_wasOpen)
            end(closingReason());
    });
}

SocketLink::~SocketLink()
{
    m_socket.disconnect(this);
    if (m_socket.isValid())
        m_socket.close();
}

void SocketLink::open(const QUrl &root, const Connection &connection)
{
    m_root = root;
    QUrl url = root;
    url.setPath(root.path() + "/ws");
    url.setScheme(root.scheme() == "https" ? "wss" : "ws");
    QNetworkRequest request = connection.requestFor(url);
    request.setRawHeader("X-EnvStudio-Rubric", "1");
    if (m_wantsDrawings)
        request.setRawHeader("X-EnvStudio-Drawing", "1");
    if (url.scheme() == "wss")
        m_socket.setSslConfiguration(request.sslConfiguration());
    m_socket.setProxy(proxyFor(root));
    m_socket.open(request);
    if (connection.replyTime.count() > 0) {
        QTimer::singleShot(connection.replyTime, this, [this] {
            if (!m_wasOpen)
                end({ErrorCode::TimedOut,
                     compose("%1 did not open a WebSocket in time.", m_root.authority())});
        });
    }
}

void SocketLink::send(const std::string &message)
{
    m_socket.sendTextMessage(toQString(message));
}

void SocketLink::abort()
{
    m_hasEnded = true;
    m_pings.stop();
    m_socket.disconnect(this);
    // Later, because this may be inside one of the socket's own signals.
    QTimer::singleShot(0, &m_socket, &QWebSocket::abort);
}

// Qt answers each ping unasked, and keeps the answers for as long as they are not read.
void SocketLink::limitUnsentBytes()
{
    // TLS and a proxy each put a socket inside the first. All of them exist once the handshake is over.
    const QList<QTcpSocket *> found = m_socket.findChildren<QTcpSocket *>();
    if (found.isEmpty())
        return;
    const std::vector<QPointer<QTcpSocket>> layers(found.begin(), found.end());
    connect(found.first(), &QIODevice::readyRead, this, [this, layers] {
        qint64 unsent = 0;
        for (const QPointer<QTcpSocket> &layer : layers)
            unsent += layer ? layer->bytesToWrite() : 0;
        if (unsent > limits::replyBytes) {
            end({ErrorCode::Disconnected, compose("%1 keeps sending, but has left %2 unread.",
                                                  m_root.authority(), byteLimit(limits::replyBytes))});
        }
    });
}

void SocketLink::end(const Error &reason)
{
    if (m_hasEnded)
        return;
    abort();
    emit closed(reason);
}

Error SocketLink::closingReason() const
{
    // Qt tells the handshake's status only in its own sentence.
    if (!m_wasOpen && m_socket.errorString().contains("code: 503")) {
        return {.code = ErrorCode::Disconnected,
                .message = "The server is full, or is stopping (status 503).",
                .hint = "Try again shortly.",
                .origin = Error::Origin::FullServer};
    }
    if (!m_wasOpen) {
        return {ErrorCode::Disconnected, compose("%1 does not accept a WebSocket at /ws.", m_root.toString()),
                "Check that it is an OpenEnv server."};
    }
    // Qt gives this code both when the server refuses our message and when we refuse its reply.
    const bool tooLarge = m_socket.closeCode() == QWebSocketProtocol::CloseCodeTooMuchData;
    // Qt 6.4 takes the code of a restarting server, 1012, for a protocol error and makes up a reason.
    const bool hasReason = !m_socket.closeReason().isEmpty()
                           && m_socket.closeCode() != QWebSocketProtocol::CloseCodeProtocolError;
    const QString reason = hasReason ? compose(" (%1)", m_socket.closeReason()) : QString();
    return {ErrorCode::Disconnected,
            compose("The connection to %1 was closed%2.", m_root.authority(), reason),
            tooLarge ? compose("Replies are limited to %1, and servers limit what they take.",
                               byteLimit(limits::replyBytes))
                     : QString("Check that the server is still running.")};
}

} // namespace es
