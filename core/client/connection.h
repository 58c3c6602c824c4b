#pragma once

#include "core/base/limits.h"
#include "core/base/result.h"

#include <QList>
#include <QNetworkRequest>

namespace es {

using Headers = QList<std::pair<QByteArray, QByteArray>>;

/// How a target is reached. A time of zero waits for ever.
struct Connection
{
    /// Sent with every request to a URL target, and to no other origin.
    Headers headers = {};
    std::chrono::milliseconds replyTime = limits::replyTime;
    /// For a container's server to answer.
    std::chrono::milliseconds startTime = limits::startTime;

    /// A request with the headers, that also trusts the certificates in SSL_CERT_FILE.
    QNetworkRequest requestFor(const QUrl &url) const;
};

/// From a bearer token, which may be empty, and "Name: value" lines. Errors never quote a value.
Result<Headers> parseHeaders(const QString &token, const QStringList &lines);

} // namespace es
