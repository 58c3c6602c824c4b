#include "trash.h"

#include "text.h"

#include <QDateTime>
#include <QDir>

namespace es {

Result<QString> Trash::put(const QString &path) const
{
    constexpr qsizetype longestName = 50;
    const QString name = QFileInfo(path).fileName().right(longestName);
    QString trashed;
    for (int number = 1; trashed.isEmpty() || QFileInfo::exists(trashed); ++number)
        trashed = compose("%1/%2-%3", m_folder, number, name);
    if (!QDir().mkpath(m_folder) || !QDir().rename(path, trashed))
        return fail(ErrorCode::Io, "This cannot be moved to the trash.", "Check that its folder is writable.",
                    path);
    return trashed;
}

void Trash::purge() const
{
    constexpr int keptDays = 30;
    for (const QFileInfo &entry : QDir(m_folder).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
        // Moving it in has set this time.
        if (entry.metadataChangeTime().addDays(keptDays) >= QDateTime::currentDateTime())
            continue;
        if (entry.isDir() && !entry.isSymLink())
            QDir(entry.filePath()).removeRecursively();
        else
            QFile::remove(entry.filePath());
    }
}

} // namespace es
