#pragma once

#include "refusal.h"

#include <QByteArray>
#include <QHash>
#include <QUrlQuery>

#include <functional>

namespace es {

struct HttpResponse;
struct RelayOrder;

struct HttpRequest
{
    /// The response 405, unless the request has the `allowed` method.
    std::optional<HttpResponse> refusalUnless(const QByteArray &allowed) const;
    /// The id of the session that a WebSocket asks to attach to, or nothing.
    std::string attachedSession() const
    {
        return query.queryItemValue("session_id", QUrl::FullyDecoded).toStdString();
    }
    std::string_view bodyText() const { return {body.data(), static_cast<std::size_t>(body.size())}; }

    QByteArray method;
    /// The path without a trailing slash.
    QString path;
    QUrlQuery query;
    /// Keyed by lower-case name.
    QHash<QByteArray, QByteArray> headers;
    QByteArray body;
    bool hadTrailingSlash = false;
};

struct HttpResponse
{
    int status = 200;
    std::string body = {};
    QList<std::pair<QByteArray, QByteArray>> headers = {};
    /// Used only if the body is not empty. Must be a string literal.
    const char *contentType = "application/json";
    ReplySummary summary = {};
    /// If set, the request is passed to another server, whose response is sent in place of this one.
    std::shared_ptr<const RelayOrder> relay = {};

    /// An error in FastAPI's form.
    static HttpResponse failure(int status, Json detail);
    static HttpResponse refusing(const Refusal &refusal);
};

/// The value of a header in a message's head, which is in lower case. Empty if there is no such header.
QByteArray headerIn(const QByteArray &head, const QByteArray &name);

/// The response of /ready.
HttpResponse readinessResponse(bool isStopping, bool isFull);

/// Parses a body that is to be a JSON object.
Answer<Json> readBodyObject(const QByteArray &body, bool required);
/// As readBodyObject(), for a body that is required to fit `schema`. Faults are located in the body.
Answer<Json> readBody(const QByteArray &body, const Schema &schema);
/// FastAPI locates the faults of a request's own fields under "body".
Refusal locatedInBody(Refusal refusal);

/// To be called exactly once, from any thread.
using Respond = std::function<void(HttpResponse)>;

} // namespace es
