#pragma once

#include "foldermirror.h"

#include "core/base/childprocess.h"

#include <QLockFile>

#include <atomic>
#include <mutex>

namespace es {

/// The copy of a project, in the cache, on which its code runs while a program chooses the actions.
///
/// With bubblewrap the copy is mounted over the project's folder, for those processes alone. Without it they
/// run in the copy, which lies below links to all that is above the project.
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
    /// `done` runs at once if `copy` is null, and is dropped with `context`.
    static void release(const std::shared_ptr<PrivateCopy> &copy, QObject *context,
                        const std::function<void(const FileChanges &)> &done);

    /// The rest needs update(). Where the project's processes find its files.
    QString folderToRunIn() const { return m_isMounted ? m_givenFolder : copyFolder(); }
    /// `command`, which runs the project's code in its folder, as it must be run on the copy.
    Command confined(Command command) const;
    /// With the paths of the user's own files in place of the copy's.
    QString withRealPaths(QString text) const;
    /// The folder that the processes can still reach and must not write to, followed by those in it that
    /// they may write to. Empty if the copy hides it.
    QStringList exposedFolders() const;

private:
    QString tree() const { return m_slot + "/tree"; }
    QString copyFolder() const { return tree() + m_folder; }
    Result<> takeSlot();
    QStringList mountArguments() const;
    void linkWhatIsAbove() const;
    QString withCopiedPaths(const QString &value) const;

    const QString m_givenFolder;
    const QString m_folder;
    /// Ours, should they be inside the project.
    QStringList m_workFolders;
    std::mutex m_mutex;
    std::atomic_bool m_isCurrent = false;
    std::optional<QLockFile> m_lock;
    QString m_slot;
    std::optional<FolderMirror> m_mirror;
    QStringList m_emptyFolders;
    bool m_isMounted = false;
};

} // namespace es
