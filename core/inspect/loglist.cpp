#include "loglist.h"

#include "inspectlog.h"

#include <QDir>

namespace es {
namespace {

ListedLog describeLog(const QFileInfo &file)
{
    constexpr qint64 largestRead = 32 * limits::mebibyte;
    // Inspect names it TIME_TASK_ID.
    const QString task = file.completeBaseName().section('_', 1, -2);
    ListedLog listed{file.filePath(), file.lastModified(), task.isEmpty() ? file.fileName() : task};
    if (file.size() > largestRead || InspectLog::isArchive(listed.path))
        return listed;
    const Result<InspectLog> log = InspectLog::read(listed.path);
    if (!log) {
        listed.result = "unreadable";
        return listed;
    }
    const InspectLog::Metric *metric = log->outcome() ? log->headline() : nullptr;
    return {listed.path, listed.modified, log->task, log->model,
            metric ? metric->key + ' ' + metricText(metric->value) : log->status};
}

} // namespace

std::vector<ListedLog> listInspectLogs(const QString &folder, const std::vector<ListedLog> &known)
{
    constexpr qsizetype most = 200;
    std::vector<ListedLog> logs;
    for (const QFileInfo &file :
         QDir(folder).entryInfoList({"*.json", "*.eval"}, QDir::Files, QDir::Time).mid(0, most)) {
        const auto same = std::ranges::find(known, file.filePath(), &ListedLog::path);
        logs.push_back(same != known.end() && same->modified == file.lastModified() ? *same
                                                                                    : describeLog(file));
    }
    return logs;
}

} // namespace es
