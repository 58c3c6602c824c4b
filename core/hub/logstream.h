#pragma once

#include "hubclient.h"

#include <QTimer>

namespace es {

/// The log of a Space's build or of its app, line by line.
class LogStream : public QObject
{
    Q_OBJECT

public:
    enum class Kind { Build, Run };

    /// It begins at once, and goes on until the Hub ends it.
    LogStream(const HubAccess &access, const QString &spaceId, Kind kind, QObject *parent);

    /// Ends it as soon as the Hub has nothing more to say for now.
    void stopWhenQuiet();
    /// Meaningful after ended().
    const Result<> &outcome() const { return m_outcome; }

signals:
    void lineRead(const QString &line);
    /// Exactly once.
    void ended();

private:
    void open();
    void take(const QByteArray &piece, bool isFirst);
    void end(const Result<> &outcome);

    HubClient m_hub;
    const QString m_spaceId;
    const Kind m_kind;
    QByteArray m_unfinished;
    /// The Hub starts from the beginning on each connection.
    qint64 m_eventsShown = 0;
    qint64 m_eventsRead = 0;
    int m_failures = 0;
    QTimer m_quiet{this};
    bool m_stopsWhenQuiet = false;
    bool m_hasEnded = false;
    Result<> m_outcome;
};

} // namespace es
