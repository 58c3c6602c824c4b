#pragma once

#include <QNetworkReply>

namespace es {

/// Every reply needs this. Without a bound, Qt's network thread reads for as long as the server is faster,
/// and heeds no abort.
inline void boundReadingAhead(QNetworkReply *reply, qint64 bytes)
{
    reply->setReadBufferSize(bytes);
    // A request with a body starts from the event loop, and its thread hears of no earlier bound.
    QMetaObject::invokeMethod(
        reply, [reply, bytes] { reply->setReadBufferSize(bytes); }, Qt::QueuedConnection);
}

} // namespace es
