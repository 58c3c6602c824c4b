#pragma once

#include "core/base/childprocess.h"
#include "core/project/project.h"

#include <QUrl>

namespace es {

/// A container of a Compose deployment, as the engine describes it.
struct ComposeContainer
{
    /// The command prints one line of JSON for each container.
    static Command inspectCommand(const QStringList &ids);
    static std::vector<ComposeContainer> read(const QStringList &lines);

    bool isProxy() const { return service == "proxy"; }
    /// A replica's generation, which goes up with each change of the image or its settings.
    int generation() const { return service.section('-', 1).toInt(); }

    QString id;
    QString service;
    /// A mark that is equal for containers with equal settings, ignoring the values of secrets.
    QString mark;
    bool isRunning = false;
    int restarts = 0;
    Variables variables;
    /// The container's address on the deployment's network.
    QString address;
    /// The proxy's URL, as this machine reaches it.
    QUrl url;
};

/// Where a server that listens on `host` is reached from this machine.
QUrl reachedAt(const QString &host, int port);

/// From HAProxy's statistics as CSV: the addresses of the servers that have passed their latest check.
QStringList checkedAddresses(const QByteArray &statistics);

} // namespace es
