#pragma once

#include "hubclient.h"

#include "core/base/delay.h"
#include "core/client/backoff.h"

namespace es {

/// The log of a Space's build or of its app, line by line.
class LogStream : public QObject
{
    Q_OBJECT

public:
    enum class Kind { Build, Run };

    LogStream(const HubAccess &access, QString spaceId, Kind kind);

    /// Reads until the Hub ends the log.
    Task<> read();
    /// Ends read() as soon as the log goes quiet.
    void stopWhenQuiet();

signals:
    void lineRead(const QString &line);

private:
    void take(const QByteArray &piece, bool isFirst);

    std::stop_source m_stop;
    HubClient m_hub;
    const QString m_spaceId;
    const Kind m_kind;
    QByteArray m_unfinished;
    /// The Hub resends the log from the start on each connection, so these counts skip the repeats.
    qint64 m_eventsShown = 0;
    qint64 m_eventsRead = 0;
    Backoff m_backoff{5};
    Delay m_quiet{this, [this] { m_stop.request_stop(); }};
};

} // namespace es
