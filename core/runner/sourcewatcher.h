#pragma once

#include "core/base/delay.h"
#include "core/project/target.h"

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QHash>
#include <QSet>

namespace es {

/// Judges by the name whether a file is code, or configuration for running code.
bool isSourceFile(const QString &path);

/// Reports changes to the content of a target's files, whichever program saved them. It watches the target's
/// code, its settings and the files that it has read, but never a file that the target writes.
class SourceWatcher : public QObject
{
    Q_OBJECT

public:
    explicit SourceWatcher(QObject *parent = nullptr);

    /// Starts watching from the files' current content. Only a project or a level has files to watch.
    void watch(const Target &target);
    /// Reports changes at once. Without code, an extra reload costs less than waiting for a save to finish.
    void setEager(bool isEager) { m_isEager = isEager; }
    void noteUse(const QString &path, bool isWritten);
    /// Checks for changes now, and returns the changed files instead of emitting changed().
    QStringList catchUp();

signals:
    void changed(const QStringList &files);

private:
    struct Content
    {
        std::size_t mark = 0;
        /// When the file last changed. Unset if that was so recent that another save could have the same
        /// time.
        QDateTime settled;
    };

    void noteEvent(const QString &path);
    void reportChanges();
    void scanFolder(const QString &folder, QStringList &changes);
    void checkFile(const QString &path, QStringList &changes);
    QStringList check(const QSet<QString> &paths);
    bool counts(const QString &path) const;

    QFileSystemWatcher m_watcher;
    Delay m_delay{this, &SourceWatcher::reportChanges};
    bool m_isEager = false;
    QSet<QString> m_folders;
    QSet<QString> m_read;
    QSet<QString> m_written;
    QSet<QString> m_touched;
    /// Keyed by path, for the watched files that exist.
    QHash<QString, Content> m_contents;
};

} // namespace es
