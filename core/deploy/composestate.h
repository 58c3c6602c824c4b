#pragma once

#include "core/base/childprocess.h"
#include "core/project/project.h"

#include <QUrl>

namespace es {

/// A container of a Compose deployment, as the engine describes it.
struct ComposeContainer
{
    /// Prints a line of JSON for each.
    static Command inspectCommand(const QStringList &ids);
    static std::vector<ComposeContainer> read(const QStringList &lines);

    bool isProxy() const { return service == "proxy"; }
    /// Of a replica: each change of the image or its settings makes the next.
    int generation() const { return service.section('-', 1).toInt(); }

    QString id;
    QString service;
    /// Equal for equal settings, secrets aside.
    QString mark;
    bool isRunning = false;
    int restarts = 0;
    Variables variables;
    /// On the deployment's network.
    QString address;
    /// The proxy's, as this machine reaches it.
    QUrl url;
};

/// Where a server that listens on `host` is reached from this machine.
QUrl reachedAt(const QString &host, int port);

/// From HAProxy's statistics as CSV: the addresses of the servers that have passed their latest check.
QStringList checkedAddresses(const QByteArray &statistics);

} // namespace es
