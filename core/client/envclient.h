#pragma once

#include "core/base/json.h"
#include "core/base/limits.h"

#include <QObject>
#include <QTimer>

#include <deque>
#include <functional>

namespace es {

template<typename T = void>
using Callback = std::function<void(Result<T>)>;

/// The bodies of /metadata and /schema. Either may be null, since not every server has them.
struct Description
{
    Json metadata;
    Json schemas;

    bool usesTools() const;
};

/// One session with an environment, wherever it runs.
///
/// The wire has no request ids, so requests go one at a time, nothing is retried, and a time-out ends the
/// session. Each callback runs once, from the event loop, unless the client is destroyed or let go first.
/// ErrorCode::Refused leaves the session alive; after any other error it is over.
class EnvClient : public QObject
{
    Q_OBJECT

public:
    /// Must succeed before the calls below. Calling it again only gives the description again.
    virtual void open(Callback<Description> done) = 0;

    /// These two give {"observation", "reward", "done"}, and "metadata" if there is any.
    void reset(const Json &arguments, Callback<Json> done);
    void step(const Json &action, Callback<Json> done);
    void state(Callback<Json> done);

    /// Zero waits for ever.
    void setReplyTime(std::chrono::milliseconds time) { m_replyTime = time; }

signals:
    /// The session is over, whether or not a request was waiting.
    void lost(const es::Error &error);

protected:
    explicit EnvClient(QObject *parent);

    virtual void transmit(const std::string &message) = 0;
    virtual void hangUp() = 0;

    void receive(std::string_view message);
    void endSession(const Error &error);
    /// Queues a callback, which is dropped if the client is let go (see Owned) before it runs.
    void callLater(std::function<void()> callback);
    std::chrono::milliseconds replyTime() const { return m_replyTime; }

private:
    struct Request
    {
        std::string message;
        std::string_view expectedType;
        Callback<Json> done;
    };

    void enqueue(const Json &message, std::string_view expectedType, Callback<Json> done);
    void sendFront();
    void complete(Result<Json> reply);

    std::deque<Request> m_requests;
    QTimer m_deadline{this};
    std::chrono::milliseconds m_replyTime = limits::replyTime;
    std::optional<Error> m_ending;
};

} // namespace es
