#pragma once

#include "callwindow.h"
#include "hostedpool.h"
#include "messagekinds.h"
#include "workerlink.h"

#include <QDeadlineTimer>
#include <QPointer>

#include <deque>

namespace es {

/// One session in a Python worker. It passes messages on unchanged, counts them, and lets the studio watch.
/// It deletes itself once its client has left and the worker has let go of it.
class HostedSession final : public QObject, private CallWindow::Caller
{
public:
    using Clock = std::chrono::steady_clock;

    /// After onDenied(), onRefused() or onEnded(), it must call leave() at once.
    class Client
    {
    public:
        /// The first call is one of these three. Each of `headerLines` ends in CRLF.
        virtual void onAccepted(const std::string &headerLines) = 0;
        virtual void onDenied(std::string_view httpResponse) = 0;
        virtual void onRefused(const Refusal &refusal) = 0;

        virtual void onReply(frames::Unit reply) = 0;
        virtual void onEnded(frames::CloseCode code, const QString &reason) = 0;

    protected:
        ~Client() = default;
    };
    struct Setup
    {
        HostedPool &pool;
        /// The head of the handshake's request, and the client's address.
        QByteArray head;
        QString peer;
        Dialect dialect = Dialect::OpenEnv;
        bool isListed = true;
        bool attaches = false;
        /// Keeps the latest turn and the return for a watcher, which means parsing every reply.
        bool isWatchable = false;
    };

    HostedSession(Setup setup, Client &client, QObject *home);
    ~HostedSession() override;

    /// Asks for a slot and a worker. It may call the client at once.
    void start();
    /// Returns false if too much is waiting already.
    bool send(frames::Unit message, Clock::time_point asked);
    /// Whether OpenEnv's own handler has the session, which answers each message once.
    bool isOpenEnvs() const { return m_answersEach; }
    bool isBusy() const { return m_current || !m_waiting.empty(); }
    /// The client is not called again, and must not use the session any more.
    void leave(const QString &reason);

private:
    class View;
    struct Message
    {
        MessageKind kind;
        frames::Opcode opcode = frames::Opcode::Text;
        std::string text = {};
        Clock::time_point asked = {};
        /// It asks for the state on a watcher's behalf.
        bool isOurs = false;
    };

    void onFrame(WorkerLink::Kind kind, std::string_view payload);
    void onLinkEnded();
    void noteCutOff();
    bool continuesLostEpisode(const Message &message);
    void takeReply(frames::Unit reply);
    void noteTurn(Message &message, std::string_view reply);
    void takeState(std::string_view reply, Clock::time_point asked);
    void deliver(frames::Unit reply);
    void proceed();
    void transmit(Message message);
    void sendCall(bool wantsReceipt) override;

    const Setup m_setup;
    /// The worker is asked for the rubric's scores, for a watcher, although the client has not asked for
    /// them.
    const bool m_addsScores;
    Client *m_client;
    Mailbox m_mailbox{this};
    const std::shared_ptr<View> m_view;
    SessionProgress &m_progress;
    /// Until then it may wait for the slot of a session that is being closed.
    const QDeadlineTimer m_admission{std::chrono::seconds(2)};
    WorkerLink m_link;
    QPointer<CallWindow> m_window;
    bool m_isAccepted = false;
    /// Before that, the worker may still be making the environment, and read nothing for long.
    bool m_hasReplied = false;
    bool m_answersEach = false;
    bool m_isCutOff = false;
    bool m_hasLostEpisode = false;
    std::optional<Message> m_current;
    std::deque<Message> m_waiting;
    qint64 m_waitingBytes = 0;

    /// The message and the reply of the latest turn.
    std::string m_latestMessage;
    std::string m_latestReply;
    /// The client gets that reply only once the observer has the turn.
    bool m_holdsReply = false;
    WatchableSession::Observer m_observer;
    std::int64_t m_observedTurns = 0;
    std::vector<std::function<void(WatchableSession::Look)>> m_looks;
};

} // namespace es
