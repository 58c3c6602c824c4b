#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"
#include "core/server/serveroptions.h"

#include <QUrl>

namespace es {

/// envhost serving `target`, with the lines of an EnvhostReport as its output.
Command envhostCommand(const QString &target, const ServerOptions &server);

/// What such an envhost has told of itself so far.
struct EnvhostReport
{
    /// True for the line that says that it serves.
    bool read(const QString &line);
    /// Empty until it serves.
    QUrl loopbackUrl() const;
    /// Why it has ended.
    Error ending(const ProcessExit &exit) const;
    /// Those of a crash's frames that lie in `library`, the innermost first.
    QStringList addressesIn(const QString &library) const;

    quint16 port = 0;
    /// Its own, where the ChildProcess has that of a shell above it.
    qint64 processId = 0;
    /// Why it cannot serve.
    QString error;
    QString crashSignal;
    /// Each is "OFFSET FILE".
    QStringList crashFrames;
};

} // namespace es
