#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"
#include "core/server/serveroptions.h"

#include <QUrl>

namespace es {

/// The command that makes envhost serve `target`. EnvhostReport parses its output.
Command envhostCommand(const QString &target, const ServerOptions &server);

/// What a process started with envhostCommand() has reported so far.
struct EnvhostReport
{
    /// Parses a line of output. Returns true for the line that announces that envhost is serving.
    bool read(const QString &line);
    /// Empty until envhost is serving.
    QUrl loopbackUrl() const;
    /// Explains why envhost exited.
    Error ending(const ProcessExit &exit) const;
    /// The addresses of the crash frames that lie in `library`, the innermost first.
    QStringList addressesIn(const QString &library) const;

    quint16 port = 0;
    /// The process id of envhost itself. The ChildProcess has the id of the shell that wraps it.
    qint64 processId = 0;
    /// Why envhost cannot serve.
    QString error;
    QString crashSignal;
    /// Each frame is "OFFSET FILE".
    QStringList crashFrames;
};

} // namespace es
