#pragma once

#include "refusal.h"

#include <QByteArray>
#include <QHash>
#include <QUrlQuery>

#include <functional>

namespace es {

struct HttpRequest
{
    QByteArray method;
    /// Without a trailing slash.
    QString path;
    QUrlQuery query;
    /// By lower-case name.
    QHash<QByteArray, QByteArray> headers;
    QByteArray body;
    bool hadTrailingSlash = false;
};

struct HttpResponse
{
    int status = 200;
    std::string body = {};
    QList<std::pair<QByteArray, QByteArray>> headers = {};
    /// Of a body that is not empty. A literal.
    const char *contentType = "application/json";
    ReplySummary summary = {};

    /// An error in FastAPI's form.
    static HttpResponse failure(int status, Json detail);
    static HttpResponse refusing(const Refusal &refusal);
};

/// To be called exactly once, from any thread.
using Respond = std::function<void(HttpResponse)>;

} // namespace es
