#pragma once

#include "document.h"

#include "core/base/delay.h"

#include <QFileSystemWatcher>
#include <QSet>

namespace es {

/// Notifies documents of changes on disk. All share one watcher, since the system limits watchers per user.
class DiskWatch : public QObject
{
public:
    DiskWatch();

    /// Watches the document for as long as it exists, even if its path changes.
    void follow(Document &file);

private:
    void renew();
    void tell();

    QList<Document *> m_files;
    QFileSystemWatcher m_watcher;
    QSet<QString> m_touched;
    Delay m_delay{this, &DiskWatch::tell, std::chrono::milliseconds(50)};
};

} // namespace es
