#pragma once

#include <QDateTime>

#include <vector>

namespace es {

/// One line about a log. All but the task may be empty, for a file that is too costly to read for that.
struct ListedLog
{
    QString path;
    QDateTime modified;
    QString task;
    QString model = {};
    /// The first metric, or the status of a task that did not succeed.
    QString result = {};
};

/// The latest first. It reads each file that is not among `known`, so it belongs on a worker.
std::vector<ListedLog> listInspectLogs(const QString &folder, const std::vector<ListedLog> &known);

} // namespace es
