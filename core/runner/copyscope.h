#pragma once

#include "core/base/limits.h"

#include <QStringList>

#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace es {

using FolderEntries = std::map<std::filesystem::path, std::filesystem::file_type>;

/// Lists a folder's entries by name. An unreadable folder has none.
FolderEntries entriesOf(const std::filesystem::path &folder);

/// Decides what a private copy holds: the project, and as far as there is room, the repository around it and
/// what their links lead to. All paths are absolute.
class CopyScope
{
public:
    using Path = std::filesystem::path;

    /// `project` and our own work folders in `skipped` are canonical.
    CopyScope(Path project, QStringList skipped);

    /// The folders that are copied with all their content. follow() adds to them.
    const std::vector<Path> &folders() const { return m_folders; }
    /// The repository and link targets that cannot be copied.
    const QStringList &readOnly() const { return m_readOnly; }

    bool isCopied(const Path &entry, std::filesystem::file_type type) const;
    /// True for virtual environments, skipped folders, and the .git of the repository around the project.
    bool staysEmpty(const Path &folder) const;

    /// Adds the folder that `link` points to. For a link to a file, adds the file's folder, since a database
    /// keeps its journal there and code looks there for neighbouring files.
    void follow(const Path &link);
    /// The target that the link must have in the copy, so that it does not lead back to the user's files.
    Path targetInCopy(const Path &link) const;

private:
    struct Room
    {
        qint64 bytes = limits::copiedOutsideBytes;
        qint64 entries = limits::copiedOutsideEntries;
    };

    bool holds(const Path &path) const;
    bool leadsWithin(const Path &link) const;
    bool isUsersData(const Path &path) const;
    bool fits(const Path &path, std::filesystem::file_type type, Room &room) const;

    Path m_project;
    QStringList m_skipped;
    Path m_repository;
    std::vector<Path> m_folders;
    QStringList m_readOnly;
    std::set<Path> m_tooLarge;
    Room m_roomForLinks;
};

bool isAtOrBelow(const std::filesystem::path &path, const std::filesystem::path &folder);

QString pathText(const std::filesystem::path &path);

} // namespace es
