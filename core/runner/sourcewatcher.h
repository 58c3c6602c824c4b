#pragma once

#include "core/project/target.h"

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QHash>
#include <QSet>
#include <QTimer>

namespace es {

/// By its name: code, or a file that says how to run it.
bool isSourceFile(const QString &path);

/// Tells when the files that a target runs from have other content, whichever program saved them.
/// Those are its code and settings, and the files that it has read. A file that it writes never counts.
class SourceWatcher : public QObject
{
    Q_OBJECT

public:
    explicit SourceWatcher(QObject *parent = nullptr);

    /// Starts from the files as they are. Any but a project or a level has none.
    void watch(const Target &target);
    /// For a target without code, where a reload too many costs less than waiting for more of the save.
    void setEager(bool isEager) { m_isEager = isEager; }
    void noteUse(const QString &path, bool isWritten);
    /// Takes in what has changed without waiting to hear of it, and returns that instead of emitting it.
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
    void scanFolder(const QString &folder, QStringList &changes);
    void checkFile(const QString &path, QStringList &changes);
    QStringList check(const QSet<QString> &paths);
    bool counts(const QString &path) const;

    QFileSystemWatcher m_watcher;
    QTimer m_delay;
    bool m_isEager = false;
    QSet<QString> m_folders;
    QSet<QString> m_read;
    QSet<QString> m_written;
    QSet<QString> m_touched;
    /// By path, for the files that count and exist.
    QHash<QString, Content> m_contents;
};

} // namespace es
