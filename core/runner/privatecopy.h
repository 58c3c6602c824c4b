#pragma once

#include "foldermirror.h"

#include "core/base/childprocess.h"
#include "core/base/json.h"

#include <QLockFile>

#include <atomic>
#include <mutex>

namespace es {

/// The copy of a project, in the cache, on which its code runs while a program chooses the actions.
///
/// With bubblewrap, the copy is mounted over the originals for the project's processes only. Without it, they
/// run inside the copy, whose parent folders hold links to everything that is not copied.
class PrivateCopy
{
public:
    /// Copies nothing yet.
    explicit PrivateCopy(const QString &projectFolder);

    /// Claims a copy that no other run is using and updates it. May be slow, and may run on any thread. Does
    /// nothing while isCurrent().
    Result<> update(const std::stop_token &stop);
    bool isCurrent() const { return m_isCurrent; }
    void outdate() { m_isCurrent = false; }

    /// Returns the changes since the last update. May be slow, and may run on any thread.
    FileChanges changes();
    /// Returns the copy's changes, and frees it for the next run. Its processes must have ended.
    static Task<FileChanges> release(std::shared_ptr<PrivateCopy> copy);

    /// The folder where the project's processes find its files. This and the calls below need update().
    QString folderToRunIn() const { return m_isMounted ? m_givenFolder : copyFolder(); }
    /// Rewrites `command`, which runs the project's code in its folder, so that it runs on the copy.
    Command confined(Command command) const;
    /// Replaces the copy's paths in `text` with the paths of the user's own files.
    QString withRealPaths(QString text) const;
    /// The repository and link targets that are not copied. The processes may only read them.
    const QStringList &readOnly() const { return m_readOnly; }
    /// The arguments of the launcher's protect(), for the originals that the processes can still reach. Null
    /// if the copy hides them.
    Json protection() const;

private:
    QString tree() const { return m_slot + "/tree"; }
    QString copyFolder() const { return tree() + m_folder; }
    Result<> takeSlot();
    QStringList mountArguments() const;
    void linkWhatIsAbove() const;
    void linkEntriesOf(const QString &folder, const QSet<QString> &copied) const;
    QString withCopiedPaths(const QString &value) const;

    const QString m_givenFolder;
    const QString m_folder;
    /// Our cache and the folder of temporary files, which are never copied.
    QStringList m_workFolders;
    std::mutex m_mutex;
    std::atomic_bool m_isCurrent = false;
    std::optional<QLockFile> m_lock;
    QString m_slot;
    std::optional<FolderMirror> m_mirror;
    QStringList m_folders;
    QStringList m_emptyFolders;
    QStringList m_readOnly;
    bool m_isMounted = false;
};

} // namespace es
