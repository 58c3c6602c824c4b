#pragma once

#include "result.h"

namespace es {

/// The hidden folder in which a library keeps what was removed from it, for 30 days. The desktop's trash may
/// be absent, as on a cluster.
class Trash
{
public:
    explicit Trash(const QString &library) : m_folder(library + "/.trash") {}

    static bool holds(const QString &path) { return path.contains("/.trash/"); }

    /// Moves a file or a folder into the trash, and returns its new path.
    Result<QString> put(const QString &path) const;
    /// Deletes the entries that have expired. Thread-safe.
    void purge() const;

private:
    QString m_folder;
};

} // namespace es
