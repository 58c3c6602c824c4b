#include "socketsession.h"

#include "core/base/text.h"

namespace es {
namespace {

/// What a waiting message costs beside its text.
constexpr qint64 messageOverhead = 256;

} // namespace

SocketSession::SocketSession(UpgradedSocket &upgraded, Setup setup, QObject *parent)
    : ClientSocket(upgraded, setup.dialect, setup.options, parent), m_setup(std::move(setup))
{
    socket().greet();
    if (Answer<SessionPool::Handle> session = m_setup.pool->attach(m_setup.sessionId, upgraded.peer)) {
        m_session = std::move(*session);
        enqueue(messageOverhead, [dialect = m_setup.dialect](const mcp::Scope &scope) {
            const Answer<> opened = scope.session->open();
            return opened ? MessageReply() : lastWords(dialect, opened.error());
        });
    } else {
        const MessageReply refusal = lastWords(m_setup.dialect, session.error());
        m_setup.pool->monitor().noteReply(refusal.summary, {}, {});
        turnAway(refusal.text, {});
    }
    begin(upgraded.unread);
}

void SocketSession::take(frames::Unit message)
{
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
        return deliver(reply, socket().lastHeard());
    enqueue(size + messageOverhead,
            [dialect = m_setup.dialect, text = std::string(message.payload)](const mcp::Scope &scope) {
                return answerMessage(dialect, text, scope);
            });
}

void SocketSession::enqueue(qint64 bytes, Work work)
{
    if (m_waitingBytes > limits::backlogBytes)
        return closeForBacklog();
    m_waitingBytes += bytes;
    m_waiting.push_back({std::move(work), bytes, socket().lastHeard()});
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
    m_setup.pool->monitor().noteReply(reply.summary, noteReply() - asked, m_session->id());
    if (reply.closesSession && reply.text.empty())
        socket().close(QWebSocketProtocol::CloseCodeNormal);
    else if (reply.closesSession)
        turnAway(reply.text, toQString(reply.summary.errorMessage));
    else if (!reply.text.empty())
        socket().send(reply.text);
}

void SocketSession::releaseSession(const QString &reason)
{
    *m_abandoned = true;
    if (const SessionPool::Handle session = std::exchange(m_session, nullptr))
        m_setup.pool->detach(session->id(), reason);
}

} // namespace es
