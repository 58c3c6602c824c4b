#pragma once

#include "core/base/limits.h"
#include "core/base/result.h"

#include <QList>
#include <QNetworkRequest>

namespace es {

using Headers = QList<std::pair<QByteArray, QByteArray>>;

/// The settings for connecting to a target. A timeout of zero waits for ever.
struct Connection
{
    /// Sent with every request to a URL target, and to no other origin.
    Headers headers = {};
    std::chrono::milliseconds replyTime = limits::replyTime;
    /// How long to wait for a container's server to start answering.
    std::chrono::milliseconds startTime = limits::startTime;

    /// Returns a request that carries `headers` and also trusts the certificates in SSL_CERT_FILE.
    QNetworkRequest requestFor(const QUrl &url) const;
};

/// Builds headers from a bearer token, which may be empty, and "Name: value" lines. Errors quote no value.
Result<Headers> parseHeaders(const QString &token, const QStringList &lines);

} // namespace es
