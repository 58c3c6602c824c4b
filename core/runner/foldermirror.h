#pragma once

#include "core/base/platform.h"
#include "core/base/result.h"

#include <QHash>
#include <QStringList>

namespace es {

/// Paths are relative to the folder, and sorted.
struct FileChanges
{
    bool isEmpty() const { return added.isEmpty() && changed.isEmpty() && removed.isEmpty(); }
    /// A sentence about what an environment did in its private copy. Empty if it changed nothing.
    QString summary() const;

    QStringList added = {};
    QStringList changed = {};
    QStringList removed = {};
};

/// Removes a folder with all that is in it, even what is marked as read-only. It follows no link.
void removeTree(const std::filesystem::path &path);

/// A copy of a project's folder that is brought up to date by copying only what has changed on either side.
/// It leaves out the project's repository, virtual environments, and Python's compiled files.
class FolderMirror
{
public:
    /// `source` and the folders in `skipped` are canonical. The file `index` remembers what was copied.
    FolderMirror(const QString &source, const QString &copy, QString index, QStringList skipped);

    Result<> update(const std::stop_token &stop);
    /// What has happened in the copy since update().
    FileChanges changes() const;
    /// The source's virtual environments and skipped folders. Each is an empty folder in the copy.
    const QStringList &emptyFolders() const { return m_emptyFolders; }

private:
    using Path = std::filesystem::path;
    struct Stamps
    {
        bool operator==(const Stamps &) const = default;

        platform::FileStamp source;
        platform::FileStamp copy;
    };
    using Index = QHash<QByteArray, Stamps>;

    Index readIndex() const;
    Result<> writeIndex() const;
    Result<> updateFolder(const Path &folder, const Index &before, const std::stop_token &stop);
    Result<> updateFile(const Path &file, bool isLink, const Index &before, const std::stop_token &stop);
    std::error_code copyLink(const Path &link) const;
    bool staysEmpty(const Path &folder) const;

    const Path m_source;
    const Path m_copy;
    const QString m_indexPath;
    const QStringList m_skipped;
    Index m_index;
    QStringList m_emptyFolders;
};

} // namespace es
