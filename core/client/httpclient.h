#pragma once

#include "connection.h"

#include "core/base/json.h"
#include "core/base/task.h"

#include <QNetworkAccessManager>

namespace es {

struct HttpCall
{
    /// A part of a file, which is never held in memory.
    struct FilePart
    {
        QString path = {};
        qint64 offset = 0;
        qint64 size = 0;
    };

    QByteArray method;
    QUrl url;
    QByteArray body = {};
    Headers headers = {};
    /// Sent in place of `body`.
    FilePart file = {};
    /// If empty, no Content-Type is set.
    QByteArray mediaType = "application/json";
    std::function<void(qint64 bytes)> sent = {};
    /// If set, receives the body of a successful response in pieces, and the size limit does not apply.
    std::function<void(const QByteArray &piece, bool isFirst)> received = {};
};

struct HttpAnswer
{
    bool succeeded() const { return status / 100 == 2; }
    /// The delay that the Retry-After header asks for.
    std::optional<std::chrono::milliseconds> retryAfter() const;

    QUrl url;
    int status = 0;
    QByteArray body = {};
    /// Keyed by lower-case name.
    QHash<QByteArray, QByteArray> headers = {};

    /// Returns the parsed body of a successful response, or else an error. ErrorCode::Refused means that the
    /// environment rejected the request; any other code means that something in front of it answered.
    Result<Json> json() const;
};

/// Makes all HTTP requests: to environments, models and the Hub. Responses are limited in size, and a request
/// with a body is never resent without the caller's knowledge.
class HttpClient : public QObject
{
public:
    enum class Use {
        /// Keeps cookies, follows redirects within the origin, and limits the time of a whole request.
        Requests,
        /// Keeps connections but no cookies, leaves redirects to the caller, and times out only when idle.
        Transfers,
    };

    HttpClient(Connection connection, QObject *parent, Use use = Use::Requests);

    /// Fails only if no answer came. `done` is dropped if this object is destroyed or aborted first.
    QNetworkReply *send(const HttpCall &call, std::chrono::milliseconds timeout, Callback<HttpAnswer> done);
    /// As send(). Dropping the task aborts the request.
    Task<HttpAnswer> fetch(HttpCall call, std::chrono::milliseconds timeout);
    void abort();

private:
    Result<QNetworkReply *> startRequest(const HttpCall &call);
    /// Qt reuses a connection unless the response says "close", even if the request said "close" and the
    /// server may be closing it at that moment.
    void dropKeptConnections();

    const Connection m_connection;
    const Use m_use;
    QNetworkAccessManager m_network{this};
    bool m_hasKeptConnection = false;
};

} // namespace es
