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
/// With bubblewrap the copy is mounted over the originals, for those processes alone. Without it they
/// run in the copy, which lies below links to all that is not copied.
class PrivateCopy
{
public:
    /// Copies nothing yet.
    explicit PrivateCopy(const QString &projectFolder);

    /// Takes a copy that no other run is using, and brings it up to date. It may take long, on any thread,
    /// and does nothing while isCurrent().
    Result<> update(const std::stop_token &stop);
    bool isCurrent() const { return m_isCurrent; }
    void outdate() { m_isCurrent = false; }

    /// Since the last update. It may take long, on any thread.
    FileChanges changes();
    /// Says what was changed in the copy, and leaves it to the next run. Its processes must have ended.
    static Task<FileChanges> release(std::shared_ptr<PrivateCopy> copy);

    /// The rest needs update(). Where the project's processes find its files.
    QString folderToRunIn() const { return m_isMounted ? m_givenFolder : copyFolder(); }
    /// `command`, which runs the project's code in its folder, as it must be run on the copy.
    Command confined(Command command) const;
    /// With the paths of the user's own files in place of the copy's.
    QString withRealPaths(QString text) const;
    /// The repository and what links lead to, where those are not copied. The processes may only read them.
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
