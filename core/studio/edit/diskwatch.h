#pragma once

#include "document.h"

#include <QFileSystemWatcher>
#include <QSet>

namespace es {

/// Tells open files of changes on disk. One serves them all, since the system allows a user only so many.
class DiskWatch : public QObject
{
public:
    DiskWatch();

    /// For as long as the file lives, under whatever path it has.
    void follow(Document &file);

private:
    void renew();
    void tell();

    QList<Document *> m_files;
    QFileSystemWatcher m_watcher;
    QSet<QString> m_touched;
    QTimer m_delay;
};

} // namespace es
