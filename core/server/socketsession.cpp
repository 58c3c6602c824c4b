#include "socketsession.h"

#include "core/base/durations.h"
#include "core/base/text.h"

namespace es {
namespace {

/// What a waiting message costs beside its text.
constexpr qint64 messageOverhead = 256;
constexpr std::chrono::seconds closingTime(10);

} // namespace

SocketSession::SocketSession(UpgradedSocket &socket, Setup setup, QObject *parent)
    : QObject(parent), m_setup(std::move(setup)), m_socket(socket, *this)
{
    connect(&m_timer, &QTimer::timeout, this, &SocketSession::onTimer);
    m_timer.setSingleShot(true);
    if (Answer<SessionPool::Handle> session = m_setup.pool->attach(m_setup.sessionId, socket.peer)) {
        m_session = std::move(*session);
        onTimer();
        enqueue(messageOverhead, [dialect = m_setup.dialect](const mcp::Scope &scope) {
            const Answer<> opened = scope.session->open();
            return opened ? MessageReply() : lastWords(dialect, opened.error());
        });
    } else {
        const MessageReply refusal = lastWords(m_setup.dialect, session.error());
        m_setup.pool->monitor().noteReply(refusal.summary, {}, {});
        turnAway(refusal.text, {});
    }
    m_socket.take(socket.unread);
}

SocketSession::~SocketSession()
{
    m_socket.close(QWebSocketProtocol::CloseCodeGoingAway, "The server has stopped");
}

void SocketSession::onMessage(frames::Unit message)
{
    if (!m_session)
        return m_socket.close(QWebSocketProtocol::CloseCodeNormal);
    if (message.opcode == frames::Opcode::Binary) {
        return enqueue(messageOverhead, [dialect = m_setup.dialect](const mcp::Scope &) {
            return refusalReply(dialect, {"INVALID_JSON", "Invalid JSON: send text, not binary frames"});
        });
    }

    const qint64 size = std::ssize(message.payload);
    MessageReply reply;
    const auto answer = [&](Session &session) {
        reply = answerMessage(m_setup.dialect, message.payload,
                              {session.environment(), m_setup.pool.get(), &session, m_session->id()});
    };
    if (m_waitingBytes == 0 && size <= SerialSession::longestShortInput && m_session->runNow(answer))
        return deliver(reply, m_socket.lastHeard());
    enqueue(size + messageOverhead,
            [dialect = m_setup.dialect, text = std::string(message.payload)](const mcp::Scope &scope) {
                return answerMessage(dialect, text, scope);
            });
}

void SocketSession::enqueue(qint64 bytes, Work work)
{
    if (m_waitingBytes > limits::backlogBytes) {
        return m_socket.close(
            QWebSocketProtocol::CloseCodePolicyViolated,
            compose("More than the limit of %1 of messages is waiting", byteLimit(limits::backlogBytes)));
    }
    m_waitingBytes += bytes;
    m_waiting.push_back({std::move(work), bytes, m_socket.lastHeard()});
    if (m_waiting.size() == 1)
        startFirstWaiting();
}

// One at a time: a worker that ran ahead of this thread would pile up replies that no limit counts.
void SocketSession::startFirstWaiting()
{
    // The task is kept by the SerialSession, so `serial` outlives it.
    auto task = [this, work = std::move(m_waiting.front().work), serial = m_session.get(),
                 pool = m_setup.pool, address = m_mailbox.address(),
                 abandoned = m_abandoned](Session &session) {
        if (*abandoned)
            return;
        address.post([this, reply = work({session.environment(), pool.get(), &session, serial->id()})] {
            const Waiting answered = std::move(m_waiting.front());
            m_waiting.pop_front();
            m_waitingBytes -= answered.bytes;
            deliver(reply, answered.asked);
            if (m_session && !m_waiting.empty())
                startFirstWaiting();
        });
    };
    m_session->post(std::move(task), m_waiting.front().bytes);
}

void SocketSession::deliver(const MessageReply &reply, Clock::time_point asked)
{
    if (!m_session)
        return;
    m_lastReply = Clock::now();
    m_setup.pool->monitor().noteReply(reply.summary, m_lastReply - asked, m_session->id());
    if (reply.closesSession && reply.text.empty())
        m_socket.close(QWebSocketProtocol::CloseCodeNormal);
    else if (reply.closesSession)
        turnAway(reply.text, toQString(reply.summary.errorMessage));
    else if (!reply.text.empty())
        m_socket.send(reply.text);
}

// A client reads only after it has sent. Closing at once would fail its send, and it would never learn why.
void SocketSession::turnAway(const std::string &text, const QString &reason)
{
    releaseSession(reason);
    m_timer.start(closingTime);
    m_socket.send(text);
    if (m_waitingBytes > 0)
        m_socket.close(QWebSocketProtocol::CloseCodeNormal);
}

void SocketSession::onClosing(const QString &reason)
{
    // Before the close frame goes, so that a client that reconnects on seeing it finds its slot free.
    releaseSession(reason);
    m_timer.start(closingTime);
}

void SocketSession::releaseSession(const QString &reason)
{
    *m_abandoned = true;
    if (const SessionPool::Handle session = std::exchange(m_session, nullptr))
        m_setup.pool->detach(session->id(), reason);
}

void SocketSession::onPause()
{
    if (m_session && !m_watchesPause)
        onTimer();
}

// The timer is not started again for each message. When it fires, it sees how much time is really left.
void SocketSession::onTimer()
{
    using std::chrono::milliseconds;
    if (!m_socket.isOpen())
        return m_socket.abort({});
    if (!m_session)
        return m_socket.close(QWebSocketProtocol::CloseCodeNormal);

    const ServerOptions &options = m_setup.options;
    m_watchesPause = m_socket.isInsideMessage()
                     && (options.idleTime.count() == 0 || options.requestHeadTime < options.idleTime);
    const milliseconds limit = m_watchesPause ? options.requestHeadTime : options.idleTime;
    if (limit.count() == 0)
        return;
    const Clock::time_point now = Clock::now();
    const Clock::time_point since = m_watchesPause       ? m_socket.lastHeard()
                                    : m_waitingBytes > 0 ? now
                                                         : std::max(m_socket.lastHeard(), m_lastReply);
    if (now - since < limit)
        return m_timer.start(std::chrono::ceil<milliseconds>(since + limit - now));

    const QString reason =
        compose("%1 for longer than the limit of %2 s",
                m_watchesPause ? "A message paused" : "The session was silent", toSeconds(limit));
    m_socket.send(refusalMessage(m_setup.dialect, {"SESSION_ERROR", reason.toStdString()}));
    m_socket.close(QWebSocketProtocol::CloseCodeGoingAway, reason);
}

} // namespace es
