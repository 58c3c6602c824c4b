#pragma once

#include "request.h"

#include "core/base/limits.h"
#include "core/base/owned.h"
#include "core/base/task.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <deque>

namespace es {

/// Converts the `data` of an OpenEnv error message to an Error.
Error serverError(const Json &data);

/// One session with an environment, wherever it runs.
///
/// The protocol has no request ids, so requests go one at a time, nothing is retried, and a timeout ends the
/// session. Each callback runs once, from the event loop, unless the client is destroyed or released first.
/// ErrorCode::Refused leaves the session alive; any other error ends it.
class EnvClient : public QObject
{
    Q_OBJECT

public:
    /// Must succeed before send(). A second call only returns the description again.
    virtual void open(Callback<Description> done) = 0;
    void send(Request request, Callback<Reply> done);
    Task<Reply> ask(Request request);

    /// Gives null if the environment has no tools, or refuses to list them. Ask before the reset, because a
    /// Python server may count this as a step.
    void listTools(const Description &description, const Callback<Json> &done);

    /// Sets the reply timeout. Zero waits for ever.
    void setReplyTime(std::chrono::milliseconds time) { m_replyTime = time; }

    /// Before open(): asks our launcher for Reply::drawing, which costs time that only a viewer should pay.
    virtual void askForDrawings() {}

signals:
    /// The session is over, whether or not a request was waiting.
    void lost(const es::Error &error);
    void wired(const es::WireMessage &message);

protected:
    explicit EnvClient(QObject *parent);

    /// Sends the request. An implementation must later call receive(), answer() or endSession().
    virtual void transmit(const Request &request) = 0;
    virtual void hangUp() = 0;
    /// Called after each successful reset, before the next request is sent.
    virtual void noteReset(const Json & /*arguments*/, const Json & /*result*/) {}

    /// Returns the OpenEnv message for `request`, and reports it as sent through wired().
    std::string messageFor(const Request &request);
    /// Handles an incoming OpenEnv message.
    void receive(const QString &message);
    /// Answers the request in flight with what `read` gives, which runs in the background if `size` is large.
    void answer(qint64 size, std::function<Result<Reply>()> read);
    void endSession(const Error &error);

    void report(bool isSent, const QString &label, const QString &text, qint64 size);
    /// Queues a callback, which is dropped if the client is released (see Owned) before it runs.
    void callLater(std::function<void()> callback);
    std::chrono::milliseconds replyTime() const { return m_replyTime; }

private:
    struct Waiting
    {
        Request request;
        Callback<Reply> done;
    };

    void sendFront();
    void complete(Result<Reply> reply);

    const std::stop_token m_lifetime = lifetimeOf(this);
    std::deque<Waiting> m_waiting;
    QTimer m_deadline{this};
    QElapsedTimer m_sinceSent;
    std::chrono::milliseconds m_replyTime = limits::replyTime;
    bool m_isReading = false;
    std::optional<Error> m_ending;
};

} // namespace es
