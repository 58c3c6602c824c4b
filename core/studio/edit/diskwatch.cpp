#include "diskwatch.h"

#include <QFileInfo>

namespace es {

DiskWatch::DiskWatch()
{
    const auto note = [this](const QString &path) {
        m_touched.insert(path);
        // Not started anew, or a program that writes all the time would put it off for ever.
        if (!m_delay.isActive())
            m_delay.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, note);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, note);
}

void DiskWatch::follow(Document &file)
{
    m_files.append(&file);
    connect(&file, &QObject::destroyed, this, [this, gone = &file] { m_files.removeAll(gone); });
    connect(&file, &Document::stateChanged, this, &DiskWatch::renew);
    connect(&file, &Document::pathChanged, this, &DiskWatch::renew);
    renew();
}

// Qt drops the watch of a file that was replaced or deleted, and only its folder hears of the next one.
void DiskWatch::renew()
{
    QSet<QString> wanted;
    for (const Document *file : std::as_const(m_files))
        wanted << file->path() << QFileInfo(file->path()).path();
    for (const QString &path : m_watcher.files() + m_watcher.directories()) {
        if (!wanted.remove(path))
            m_watcher.removePath(path);
    }
    for (const QString &path : std::as_const(wanted)) {
        if (QFileInfo::exists(path))
            m_watcher.addPath(path);
    }
}

void DiskWatch::tell()
{
    const QSet<QString> touched = std::exchange(m_touched, {});
    m_watcher.removePaths(touched.values());
    renew();
    for (Document *file : std::as_const(m_files)) {
        if (touched.contains(file->path()) || touched.contains(QFileInfo(file->path()).path()))
            file->checkDisk();
    }
}

} // namespace es
