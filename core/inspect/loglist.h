#pragma once

#include <QDateTime>

#include <vector>

namespace es {

/// A log's summary for a list. `model` and `result` may be empty if the file is too costly to read.
struct ListedLog
{
    QString path;
    QDateTime modified;
    QString task;
    QString model = {};
    /// The first metric, or the status of a task that did not succeed.
    QString result = {};
};

/// Lists the latest first. It reads each file that is not among `known`, so call it on a worker thread.
std::vector<ListedLog> listInspectLogs(const QString &folder, const std::vector<ListedLog> &known);

} // namespace es
