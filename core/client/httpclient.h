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
    /// Empty for none.
    QByteArray body = {};
    Headers headers = {};
    /// Sent in place of `body`.
    FilePart file = {};
    /// Empty for none.
    QByteArray mediaType = "application/json";
    std::function<void(qint64 bytes)> sent = {};
    /// Takes the body of a successful answer in pieces, which then has no limit.
    std::function<void(const QByteArray &piece, bool isFirst)> received = {};
};

struct HttpAnswer
{
    bool succeeded() const { return status / 100 == 2; }
    /// From the Retry-After header.
    std::optional<std::chrono::milliseconds> retryAfter() const;

    QUrl url;
    int status = 0;
    QByteArray body = {};
    /// By lower-case name.
    QHash<QByteArray, QByteArray> headers = {};

    /// The body of a success, or else what went wrong. ErrorCode::Refused means that the environment itself
    /// said no; any other code, that something in front of it answered.
    Result<Json> json() const;
};

/// Every HTTP request that we make: to environments, models and the Hub. Replies are limited, and a request
/// with a body is never repeated behind the caller's back.
class HttpClient : public QObject
{
public:
    enum class Use {
        /// Keeps cookies, follows redirects within the origin, and limits the time of a whole request.
        Requests,
        /// Keeps connections but no cookies, leaves redirects to the caller, and limits only silence.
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
    /// Qt uses a connection again unless the answer says "close", though the request said so and the server
    /// may be closing it at that moment.
    void dropKeptConnections();

    const Connection m_connection;
    const Use m_use;
    QNetworkAccessManager m_network{this};
    bool m_hasKeptConnection = false;
};

} // namespace es
