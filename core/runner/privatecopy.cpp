#include "privatecopy.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/base/waiting.h"

#include <QDateTime>
#include <QDir>

namespace es {
namespace {

bool isAtOrIn(const QString &path, const QString &folder)
{
    return path == folder || path.startsWith(folder + '/');
}

/// Removes the copies of projects that are gone, and the copies that have not been used for a month.
void removeUnusedCopies(const QDir &copies)
{
    constexpr int keptDays = 30;
    for (const QFileInfo &slot : copies.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const QFileInfo note(slot.filePath() + "/project");
        if (QFileInfo::exists(skimText(note.filePath()))
            && note.lastModified().daysTo(QDateTime::currentDateTime()) <= keptDays)
            continue;
        QLockFile lock(slot.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (lock.tryLock(0))
            removeTree(slot.filesystemFilePath());
    }
}

} // namespace

PrivateCopy::PrivateCopy(const QString &projectFolder)
    : m_givenFolder(projectFolder), m_folder(QDir(projectFolder).canonicalPath())
{
}

Result<> PrivateCopy::update(const std::stop_token &stop)
{
    const std::scoped_lock lock(m_mutex);
    if (m_isCurrent)
        return {};
    const bool isFirst = !m_mirror;
    ES_RETURN_IF_FAILED(isFirst ? takeSlot() : Result<>());
    if (Result<> updated = m_mirror->update(stop); !updated) {
        // Half a copy must not go on filling a disk that is full.
        if (updated.error().code != ErrorCode::Cancelled)
            removeTree(QDir(tree()).filesystemPath());
        m_mirror.reset();
        return updated;
    }
    m_folders = m_mirror->folders();
    m_emptyFolders = m_mirror->emptyFolders();
    m_readOnly = m_mirror->readOnly();
    // Containers and some distributions allow no mounts, even where bubblewrap is installed.
    if (isFirst)
        m_isMounted = outputOf({"bwrap", mountArguments() << "true"}).has_value();
    if (!m_isMounted)
        linkWhatIsAbove();
    m_isCurrent = true;
    return {};
}

Result<> PrivateCopy::takeSlot()
{
    // A copy holds the project's .env too.
    const QString copies = cacheFolder("copies");
    QDir().mkpath(copies);
    QFile::setPermissions(copies, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    m_lock.reset();
    removeUnusedCopies(QDir(copies));
    const QString stem =
        QDir(copies).canonicalPath() + '/' + cacheFolder("copies", m_folder).section('/', -1);
    for (int number = 1; !m_lock || !m_lock->isLocked(); ++number) {
        m_slot = compose("%1-%2", stem, number);
        m_lock.emplace(m_slot + ".lock");
        m_lock->setStaleLockTime(0);
        if (!m_lock->tryLock(0) && m_lock->error() != QLockFile::LockFailedError)
            return fail(ErrorCode::Io, "The private copy of the project cannot be made here.",
                        "Check that you may write there and that the disk has room, or set XDG_CACHE_HOME.",
                        copies);
    }
    m_workFolders = {QFileInfo(copies).dir().canonicalPath(), QDir(scratchFolder()).canonicalPath()};
    return writeFile(m_slot + "/project", m_folder.toUtf8()).map([this] {
        m_mirror.emplace(m_folder, tree(), m_slot + "/index", m_workFolders);
    });
}

QStringList PrivateCopy::mountArguments() const
{
    QStringList arguments{"--dev-bind", "/", "/"};
    for (const QString &path : m_readOnly)
        arguments << "--ro-bind" << path << path;
    for (const QString &folder : m_folders)
        arguments << "--bind" << tree() + folder << folder;
    for (const QString &folder : m_emptyFolders)
        arguments << (m_workFolders.contains(folder) ? "--bind" : "--ro-bind") << folder << folder;
    // Repositories above the project are read-only, or a "git reset" in the copy would change them.
    for (QDir above(m_folder); above.cdUp();) {
        if (const QFileInfo repository(above.filePath(".git")); repository.isDir())
            arguments << "--ro-bind" << repository.canonicalFilePath() << repository.canonicalFilePath();
    }
    return arguments << "--chdir" << m_givenFolder << "--";
}

void PrivateCopy::linkWhatIsAbove() const
{
    QMap<QString, QSet<QString>> onTheWay;
    for (const QString &folder : m_folders) {
        for (QFileInfo below(folder); !below.isRoot(); below.setFile(below.path()))
            onTheWay[below.path()].insert(below.fileName());
    }
    for (const auto &[folder, names] : onTheWay.asKeyValueRange())
        linkEntriesOf(folder, names);
}

void PrivateCopy::linkEntriesOf(const QString &folder, const QSet<QString> &copied) const
{
    const auto everything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
    const QDir real(folder);
    const QDir linked(tree() + folder);
    QSet<QString> missing;
    for (const QString &name : real.entryList(everything, QDir::NoSort))
        missing.insert(name);
    missing -= copied;
    for (const QFileInfo &entry : linked.entryInfoList(everything, QDir::NoSort)) {
        const bool isRight = entry.isSymLink() && entry.symLinkTarget() == real.filePath(entry.fileName());
        if (!copied.contains(entry.fileName()) && !(isRight && missing.remove(entry.fileName())))
            removeTree(entry.filesystemFilePath());
    }
    // Code that looks for a repository's root finds it, and git finds no repository to change.
    if (missing.remove(".git"))
        linked.mkdir(".git");
    for (const QString &name : std::as_const(missing))
        QFile::link(real.filePath(name), linked.filePath(name));
}

FileChanges PrivateCopy::changes()
{
    const std::scoped_lock lock(m_mutex);
    return m_mirror ? m_mirror->changes() : FileChanges();
}

Task<FileChanges> PrivateCopy::release(std::shared_ptr<PrivateCopy> copy)
{
    return inBackground([copy = std::move(copy)]() -> Result<FileChanges> {
        FileChanges changes = copy->changes();
        const std::scoped_lock lock(copy->m_mutex);
        copy->m_isCurrent = false;
        copy->m_mirror.reset();
        copy->m_lock.reset();
        return changes;
    });
}

Command PrivateCopy::confined(Command command) const
{
    if (m_isMounted) {
        command.arguments = mountArguments() << std::exchange(command.program, "bwrap") << command.arguments;
        return command;
    }
    command.workingFolder = copyFolder();
    QProcessEnvironment variables = inheritedVariables(command.credentials);
    variables.insert(command.variables);
    for (const QString &name : variables.keys()) {
        if (const QString moved = withCopiedPaths(variables.value(name)); moved != variables.value(name))
            command.variables.insert(name, moved);
    }
    return command;
}

QString PrivateCopy::withCopiedPaths(const QString &value) const
{
    QStringList paths = value.split(QDir::listSeparator());
    for (QString &path : paths) {
        const QString real = isAtOrIn(path, m_givenFolder) ? m_folder + path.mid(m_givenFolder.size()) : path;
        const auto isIn = std::bind_front(isAtOrIn, real);
        if (std::ranges::any_of(m_folders, isIn) && !isIn(m_slot)
            && std::ranges::none_of(m_emptyFolders, isIn))
            path = tree() + real;
    }
    return paths.join(QDir::listSeparator());
}

QString PrivateCopy::withRealPaths(QString text) const
{
    return m_isCurrent && !m_isMounted ? text.remove(tree()) : text;
}

Json PrivateCopy::protection() const
{
    if (m_isMounted)
        return nullptr;
    QStringList allowed = m_workFolders;
    allowed.removeIf([this](const QString &folder) { return !m_emptyFolders.contains(folder); });
    return {{"project", m_folder.toStdString()},
            {"outside", jsonList(m_folders + m_readOnly)},
            {"exceptions", jsonList(allowed)}};
}

} // namespace es
