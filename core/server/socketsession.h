#pragma once

#include "messages.h"

#include "core/base/mailbox.h"

#include <QElapsedTimer>
#include <QTcpSocket>
#include <QTimer>
#include <QWebSocket>

#include <atomic>

namespace es {

/// Joins one WebSocket to one session. Deletes itself when the socket closes.
class SocketSession : public QObject
{
public:
    struct Setup
    {
        Dialect dialect;
        std::shared_ptr<SessionPool> pool;
        /// Of a session to attach to; empty for a new one.
        std::string sessionId;
        std::chrono::milliseconds idleTime;
    };

    SocketSession(std::unique_ptr<QWebSocket> socket, QTcpSocket *transport, Setup setup, QObject *parent);
    ~SocketSession() override;

private:
    using Work = std::function<MessageReply(const mcp::Scope &)>;

    void receive(const QString &text);
    /// Runs `work` in the session's order, and sends its reply. `bytes` is what it holds while it waits.
    void enqueue(qint64 bytes, Work work);
    void deliver(qint64 bytes, const MessageReply &reply);
    void send(const std::string &text);
    void turnAway(const std::string &lastWords);
    void close(QWebSocketProtocol::CloseCode code, const QString &reason = {});
    void releaseSession();
    void onTimer();

    std::unique_ptr<QWebSocket> m_socket;
    const Setup m_setup;
    SessionPool::Handle m_session;
    Mailbox m_mailbox{this};
    QTimer m_timer{this};
    QElapsedTimer m_silence;
    qint64 m_waitingBytes = 0;
    bool m_closing = false;
    /// Tells a worker that nobody awaits the messages still queued.
    std::shared_ptr<std::atomic_bool> m_abandoned = std::make_shared<std::atomic_bool>(false);
};

} // namespace es
