#pragma once

#include "connection.h"

#include "core/base/json.h"

#include <QNetworkAccessManager>

namespace es {

struct HttpCall
{
    QByteArray method;
    QUrl url;
    /// JSON text; empty for none.
    QByteArray body = {};
    Headers headers = {};
};

struct HttpAnswer
{
    QUrl url;
    int status = 0;
    QByteArray body;
    /// The Allow header.
    QByteArray allowed;
    QByteArray retryAfter = {};

    /// The body of a success, or else what went wrong. ErrorCode::Refused means that the environment itself
    /// said no; any other code, that something in front of it answered.
    Result<Json> json() const;
};

/// HTTP for JSON servers: replies are limited, cookies are kept, and a request with a body is never repeated.
class HttpClient : public QObject
{
public:
    HttpClient(Connection connection, QObject *parent);

    /// Fails only if no answer came. `done` is dropped if this object is destroyed or aborted first.
    void send(const HttpCall &call, std::chrono::milliseconds timeLimit, Callback<HttpAnswer> done);
    void abort();

private:
    /// Qt uses a connection again unless the answer says "close", though the request said so and the server
    /// may be closing it at that moment.
    void dropKeptConnections();

    const Connection m_connection;
    QNetworkAccessManager m_network{this};
    bool m_hasKeptConnection = false;
};

} // namespace es
