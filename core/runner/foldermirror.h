#pragma once

#include "copyscope.h"

#include "core/base/platform.h"
#include "core/base/result.h"

#include <QHash>
#include <QStringList>

namespace es {

/// Paths are sorted. Paths in the project are relative to it, and the others are absolute.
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

/// A copy of what a CopyScope takes in, which is brought up to date by copying only what has changed on
/// either side. Each file's copy is at its own absolute path, below `tree`.
class FolderMirror
{
public:
    /// `project` and `skipped` are as for CopyScope. The file `index` remembers what was copied.
    FolderMirror(const QString &project, const QString &tree, QString index, QStringList skipped);

    Result<> update(const std::stop_token &stop);
    /// What has happened in the copy since update().
    FileChanges changes() const;
    /// The outermost copied folders. One of them is the project or contains it.
    const QStringList &folders() const { return m_folders; }
    /// The folders that are left empty in the copy, such as virtual environments.
    const QStringList &emptyFolders() const { return m_emptyFolders; }
    const QStringList &readOnly() const { return m_scope->readOnly(); }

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
    Path copyOf(const Path &path) const { return m_tree / path.relative_path(); }
    Result<> makeFolder(const Path &folder) const;
    Result<> updateFolder(const Path &folder, const Index &before, const std::stop_token &stop);
    Result<> updateLink(const Path &link);
    Result<> updateFile(const Path &file, const Index &before, const std::stop_token &stop);

    const Path m_project;
    const Path m_tree;
    const QString m_indexPath;
    const QStringList m_skipped;
    std::optional<CopyScope> m_scope;
    QStringList m_folders;
    Index m_index;
    QStringList m_emptyFolders;
};

} // namespace es
