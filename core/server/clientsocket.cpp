#include "clientsocket.h"

#include "core/base/durations.h"
#include "core/base/text.h"

namespace es {

ClientSocket::ClientSocket(UpgradedSocket &socket, Dialect dialect, const ServerOptions &options,
                           QObject *parent)
    : QObject(parent), m_dialect(dialect), m_options(options), m_socket(socket, *this)
{
    connect(&m_timer, &QTimer::timeout, this, &ClientSocket::onTimer);
    m_timer.setSingleShot(true);
}

void ClientSocket::begin(std::span<char> unread)
{
    if (m_hasSession)
        onTimer();
    m_socket.take(unread);
}

void ClientSocket::onMessage(frames::Unit message)
{
    m_hasSession ? take(message) : m_socket.close(QWebSocketProtocol::CloseCodeNormal);
}

// A client reads only after it has sent. Closing at once would fail its send, and it would never learn why.
void ClientSocket::turnAway(const std::string &text, const QString &reason)
{
    const bool hasSent = isBusy();
    onClosing(reason);
    m_socket.send(text);
    if (hasSent)
        m_socket.close(QWebSocketProtocol::CloseCodeNormal);
}

void ClientSocket::closeForBacklog()
{
    m_socket.close(
        QWebSocketProtocol::CloseCodePolicyViolated,
        compose("More than the limit of %1 of messages is waiting", byteLimit(limits::backlogBytes)));
}

void ClientSocket::closeForStop()
{
    m_socket.close(QWebSocketProtocol::CloseCodeGoingAway, "The server has stopped");
}

void ClientSocket::onClosing(const QString &reason)
{
    constexpr std::chrono::seconds closingTime(10);
    // Before the close frame goes, so that a client that reconnects on seeing it finds its slot free.
    if (std::exchange(m_hasSession, false))
        releaseSession(reason);
    m_timer.start(closingTime);
}

void ClientSocket::onPause()
{
    if (m_hasSession && !m_watchesPause)
        onTimer();
}

// The timer is not started again for each message. When it fires, it sees how much time is really left.
void ClientSocket::onTimer()
{
    using std::chrono::milliseconds;
    if (!m_socket.isOpen())
        return m_socket.abort({});
    if (!m_hasSession)
        return m_socket.close(QWebSocketProtocol::CloseCodeNormal);

    m_watchesPause = m_socket.isInsideMessage()
                     && (m_options.idleTime.count() == 0 || m_options.requestHeadTime < m_options.idleTime);
    const milliseconds limit = m_watchesPause ? m_options.requestHeadTime : m_options.idleTime;
    if (limit.count() == 0)
        return;
    const Clock::time_point now = Clock::now();
    const Clock::time_point since = m_watchesPause ? m_socket.lastHeard()
                                    : isBusy()     ? now
                                                   : std::max(m_socket.lastHeard(), m_lastReply);
    if (now - since < limit)
        return m_timer.start(std::chrono::ceil<milliseconds>(since + limit - now));

    const QString reason =
        compose("%1 for longer than the limit of %2 s",
                m_watchesPause ? "A message paused" : "The session was silent", toSeconds(limit));
    m_socket.send(refusalMessage(m_dialect, {"SESSION_ERROR", reason.toStdString()}));
    m_socket.close(QWebSocketProtocol::CloseCodeGoingAway, reason);
}

} // namespace es
