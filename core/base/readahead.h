#pragma once

#include <QNetworkReply>

namespace es {

/// Limits a reply's read buffer. Call it for every reply: without a limit, Qt's network thread keeps reading
/// for as long as the server is faster, and ignores an abort.
inline void boundReadingAhead(QNetworkReply *reply, qint64 bytes)
{
    reply->setReadBufferSize(bytes);
    // A request with a body starts from the event loop, and its thread misses any limit set earlier.
    QMetaObject::invokeMethod(
        reply, [reply, bytes] { reply->setReadBufferSize(bytes); }, Qt::QueuedConnection);
}

} // namespace es
