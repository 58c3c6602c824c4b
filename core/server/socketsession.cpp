#include "socketsession.h"

#include "core/base/durations.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace es {
namespace {

/// What a waiting message costs beside its text.
constexpr qint64 messageOverhead = 256;
constexpr std::chrono::seconds closingTime(10);

} // namespace

SocketSession::SocketSession(std::unique_ptr<QWebSocket> socket, QTcpSocket *transport, Setup setup,
                             QObject *parent)
    : QObject(parent), m_socket(std::move(socket)), m_setup(std::move(setup))
{
    // Qt's limits bound the memory. They are a little above ours, so that a near miss is told the limit.
    m_socket->setMaxAllowedIncomingMessageSize(limits::requestBytes + limits::mebibyte);
    m_socket->setMaxAllowedIncomingFrameSize(limits::requestBytes + 2 * limits::mebibyte);

    connect(m_socket.get(), &QWebSocket::textMessageReceived, this, &SocketSession::receive);
    connect(m_socket.get(), &QWebSocket::binaryMessageReceived, this, [this] {
        enqueue(messageOverhead, [dialect = m_setup.dialect](const mcp::Scope &) {
            return MessageReply{
                refusalMessage(dialect, {"INVALID_JSON", "Invalid JSON: send text, not binary frames"})};
        });
    });
    connect(m_socket.get(), &QWebSocket::disconnected, this, [this] {
        releaseSession();
        deleteLater();
    });
    // Pings count as signs of life, and only the transport sees them.
    connect(transport, &QIODevice::readyRead, this, [this] { m_silence.start(); });
    connect(&m_timer, &QTimer::timeout, this, &SocketSession::onTimer);
    m_timer.setSingleShot(true);
    m_silence.start();

    Answer<SessionPool::Handle> session = m_setup.pool->attach(m_setup.sessionId);
    if (!session) {
        turnAway(refusalMessage(m_setup.dialect, session.error()));
        return;
    }
    m_session = std::move(*session);
    if (m_setup.idleTime.count() > 0)
        m_timer.start(m_setup.idleTime);
    enqueue(messageOverhead, [dialect = m_setup.dialect](const mcp::Scope &scope) {
        const Answer<> opened = scope.session->open();
        return opened ? MessageReply() : MessageReply{refusalMessage(dialect, opened.error()), true};
    });
}

SocketSession::~SocketSession()
{
    m_socket->disconnect(this);
    releaseSession();
}

void SocketSession::receive(const QString &text)
{
    QByteArray bytes = text.toUtf8();
    const qint64 size = bytes.size();
    if (size > limits::requestBytes) {
        close(QWebSocketProtocol::CloseCodeTooMuchData,
              compose("The message is larger than the limit of %1", byteLimit(limits::requestBytes)));
        return;
    }
    enqueue(size + messageOverhead,
            [dialect = m_setup.dialect, bytes = std::move(bytes)](const mcp::Scope &scope) {
                return answerMessage(dialect, {bytes.data(), static_cast<std::size_t>(bytes.size())}, scope);
            });
}

void SocketSession::enqueue(qint64 bytes, Work work)
{
    if (!m_session) {
        close(QWebSocketProtocol::CloseCodeNormal);
        return;
    }
    if (m_waitingBytes > limits::backlogBytes) {
        close(QWebSocketProtocol::CloseCodePolicyViolated,
              compose("More than the limit of %1 of messages is waiting", byteLimit(limits::backlogBytes)));
        return;
    }
    m_waitingBytes += bytes;

    // The task is kept by the SerialSession, so `serial` outlives it.
    m_session->post([this, bytes, work = std::move(work), serial = m_session.get(), pool = m_setup.pool,
                     address = m_mailbox.address(), abandoned = m_abandoned](Session &session) {
        if (*abandoned)
            return;
        MessageReply reply = work({session.environment(), pool.get(), &session, serial->id()});
        if (serial->runsInline())
            deliver(bytes, reply);
        else
            address.post([this, bytes, reply = std::move(reply)] { deliver(bytes, reply); });
    });
}

void SocketSession::deliver(qint64 bytes, const MessageReply &reply)
{
    m_waitingBytes -= bytes;
    m_silence.start();
    if (!m_session)
        return;
    if (!reply.closesSession)
        send(reply.text);
    else if (reply.text.empty())
        close(QWebSocketProtocol::CloseCodeNormal);
    else
        turnAway(reply.text);
}

void SocketSession::send(const std::string &text)
{
    if (m_socket->bytesToWrite() > limits::backlogBytes) {
        releaseSession();
        m_socket->abort();
    } else if (!text.empty()) {
        m_socket->sendTextMessage(toQString(text));
        // Saves a pass of the event loop for each reply.
        m_socket->flush();
    }
}

// A client reads only after it has sent. Closing at once would fail its send, and it would never learn why.
void SocketSession::turnAway(const std::string &lastWords)
{
    releaseSession();
    send(lastWords);
    if (m_waitingBytes > 0)
        close(QWebSocketProtocol::CloseCodeNormal);
    else
        m_timer.start(closingTime);
}

void SocketSession::close(QWebSocketProtocol::CloseCode code, const QString &reason)
{
    // First, so that a client that reconnects on seeing the close finds its slot free.
    releaseSession();
    if (std::exchange(m_closing, true))
        return;
    m_timer.start(closingTime);
    m_socket->close(code, reason);
}

void SocketSession::releaseSession()
{
    *m_abandoned = true;
    if (const SessionPool::Handle session = std::exchange(m_session, nullptr))
        m_setup.pool->detach(session->id());
}

void SocketSession::onTimer()
{
    const std::chrono::milliseconds silent(m_waitingBytes > 0 ? 0 : m_silence.elapsed());
    if (m_closing) {
        m_socket->abort();
    } else if (!m_session) {
        close(QWebSocketProtocol::CloseCodeNormal);
    } else if (silent < m_setup.idleTime) {
        m_timer.start(m_setup.idleTime - silent);
    } else {
        const QString reason =
            compose("The session was silent for longer than the limit of %1 s", toSeconds(m_setup.idleTime));
        send(refusalMessage(m_setup.dialect, {"SESSION_ERROR", reason.toStdString()}));
        close(QWebSocketProtocol::CloseCodeGoingAway, reason);
    }
}

} // namespace es
