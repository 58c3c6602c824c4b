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

    /// An error in FastAPI's form.
    static HttpResponse failure(int status, Json detail);
    static HttpResponse refusing(const Refusal &refusal);
};

/// To be called exactly once, from any thread.
using Respond = std::function<void(HttpResponse)>;

} // namespace es
