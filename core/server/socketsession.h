#pragma once

#include "framesocket.h"
#include "messages.h"
#include "serveroptions.h"

#include "core/base/mailbox.h"

#include <QTimer>

#include <atomic>
#include <list>

namespace es {

/// Joins one WebSocket to one session. Deletes itself when the socket closes.
class SocketSession final : public QObject, private FrameSocket::Listener
{
public:
    struct Setup
    {
        Dialect dialect;
        std::shared_ptr<SessionPool> pool;
        /// The id of a session to attach to, or empty for a new session.
        std::string sessionId;
        /// Must outlive the session.
        const ServerOptions &options;
    };

    SocketSession(UpgradedSocket &socket, Setup setup, QObject *parent);
    ~SocketSession() override;

private:
    using Clock = FrameSocket::Clock;
    using Work = std::function<MessageReply(const mcp::Scope &)>;

    struct Waiting
    {
        Work work;
        qint64 bytes = 0;
        Clock::time_point asked;
    };

    void onMessage(frames::Unit message) override;
    void onPause() override;
    void onClosing(const QString &reason) override;
    void onClosed() override { deleteLater(); }

    /// Runs `work` in the session's order, and sends its reply. `bytes` is its size while it is queued.
    void enqueue(qint64 bytes, Work work);
    void startFirstWaiting();
    void deliver(const MessageReply &reply, Clock::time_point asked);
    void turnAway(const std::string &text, const QString &reason);
    void releaseSession(const QString &reason);
    void onTimer();

    const Setup m_setup;
    SessionPool::Handle m_session;
    Mailbox m_mailbox{this};
    QTimer m_timer{this};
    Clock::time_point m_lastReply = Clock::now();
    /// The first entry is the one being answered.
    std::list<Waiting> m_waiting;
    qint64 m_waitingBytes = 0;
    bool m_watchesPause = false;
    /// Tells a worker to skip a message that it has not started, since nobody awaits the reply.
    std::shared_ptr<std::atomic_bool> m_abandoned = std::make_shared<std::atomic_bool>(false);
    FrameSocket m_socket;
};

} // namespace es
