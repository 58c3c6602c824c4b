#pragma once

#include "clientsocket.h"

#include "core/base/mailbox.h"

#include <atomic>
#include <list>

namespace es {

/// Joins one WebSocket to one session of a native environment.
class SocketSession final : public ClientSocket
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

    SocketSession(UpgradedSocket &upgraded, Setup setup, QObject *parent);
    ~SocketSession() override { closeForStop(); }

private:
    using Work = std::function<MessageReply(const mcp::Scope &)>;

    struct Waiting
    {
        Work work;
        qint64 bytes = 0;
        Clock::time_point asked;
    };

    void take(frames::Unit message) override;
    bool isBusy() const override { return m_waitingBytes > 0; }
    void releaseSession(const QString &reason) override;

    /// Runs `work` in the session's order, and sends its reply. `bytes` is its size while it is queued.
    void enqueue(qint64 bytes, Work work);
    void startFirstWaiting();
    void deliver(const MessageReply &reply, Clock::time_point asked);

    const Setup m_setup;
    SessionPool::Handle m_session;
    Mailbox m_mailbox{this};
    /// The first entry is the one being answered.
    std::list<Waiting> m_waiting;
    qint64 m_waitingBytes = 0;
    /// Tells a worker to skip a message that it has not started, since nobody awaits the reply.
    std::shared_ptr<std::atomic_bool> m_abandoned = std::make_shared<std::atomic_bool>(false);
};

} // namespace es
