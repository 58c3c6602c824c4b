#include "sourcewatcher.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/project/project.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

constexpr qsizetype mostWatched = 4000;
constexpr std::chrono::milliseconds timeForASave(15);

/// Two quick saves can have the same size and time, so only a large file goes by those.
std::size_t contentMark(const QFileInfo &file)
{
    if (file.size() > limits::mebibyte)
        return qHashMulti(0, file.size(), file.lastModified().toMSecsSinceEpoch());
    return qHash(readFile(file.filePath()).value_or(QByteArray()));
}

} // namespace

SourceWatcher::SourceWatcher(QObject *parent) : QObject(parent)
{
    // Editors save in several steps, and many replace the file, which only its folder gets to hear of.
    m_delay.setTimerType(Qt::PreciseTimer);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &SourceWatcher::noteEvent);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &SourceWatcher::noteEvent);
}

void SourceWatcher::reportChanges()
{
    const auto isHalfSaved = [this](const QString &path) {
        return m_contents.contains(path) && QFileInfo(path).size() == 0;
    };
    if (m_delay.intervalAsDuration() < timeForASave && std::ranges::any_of(m_touched, isHalfSaved))
        return m_delay.start(timeForASave);
    if (const QStringList changes = check(std::exchange(m_touched, {})); !changes.isEmpty())
        emit changed(changes);
}

void SourceWatcher::watch(const Target &target)
{
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    m_folders = m_read = m_written = m_touched = {};
    m_contents.clear();
    const QString root = !target.isEditable() || !QFileInfo(target.location).isDir()
                             ? QString()
                             : QDir(target.location).canonicalPath();
    if (!root.isEmpty()) {
        QStringList unused;
        scanFolder(root, unused);
        // Only the folder above hears that the project itself was moved.
        m_watcher.addPath(QFileInfo(root).path());
    }
    if (!target.levelFile().isEmpty())
        noteUse(target.location, false);
}

void SourceWatcher::noteUse(const QString &path, bool isWritten)
{
    (isWritten ? m_written : m_read).insert(path);
    if (isWritten || m_contents.contains(path) || QFileInfo(path).isDir())
        return;
    QStringList unused;
    checkFile(path, unused);
    if (const QString folder = QFileInfo(path).path(); QFileInfo::exists(folder))
        m_watcher.addPath(folder);
}

QStringList SourceWatcher::catchUp()
{
    m_touched.clear();
    return check(QSet(m_folders));
}

void SourceWatcher::noteEvent(const QString &path)
{
    m_touched.insert(path);
    // The timer is not restarted, or a program that writes all the time would hold up every save.
    if (!m_delay.isActive())
        m_delay.start(m_isEager ? std::chrono::milliseconds(1) : timeForASave);
}

QStringList SourceWatcher::check(const QSet<QString> &paths)
{
    QStringList changes;
    for (const QString &path : paths) {
        if (m_folders.contains(path))
            scanFolder(path, changes);
    }
    // Every file is checked, since moving or replacing a folder gives no event for the files in it.
    for (const QString &file : m_read + QSet<QString>(m_contents.keyBegin(), m_contents.keyEnd()))
        checkFile(file, changes);
    return changes;
}

/// Takes in the files and folders that are new.
void SourceWatcher::scanFolder(const QString &folder, QStringList &changes)
{
    if (!QFileInfo(folder).isDir()) {
        m_folders.remove(folder);
        return;
    }
    m_folders.insert(folder);
    m_watcher.addPath(folder);
    for (const QFileInfo &entry :
         QDir(folder).entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Unsorted)) {
        const QString path = entry.filePath();
        if (m_contents.contains(path) || m_contents.size() + m_folders.size() >= mostWatched)
            continue;
        if (!entry.isDir())
            checkFile(path, changes);
        else if (!entry.isSymLink() && !m_folders.contains(path) && !isGeneratedFolder(path))
            scanFolder(path, changes);
    }
}

void SourceWatcher::checkFile(const QString &path, QStringList &changes)
{
    if (!counts(path))
        return;
    const QFileInfo file(path);
    if (!file.isFile()) {
        if (m_contents.remove(path))
            changes.append(path);
        return;
    }
    const QDateTime changed = file.metadataChangeTime();
    if (m_contents.value(path).settled == changed)
        return;
    // A watch belongs to the file that had the name when it began.
    m_watcher.removePath(path);
    m_watcher.addPath(path);
    const bool hasSettled = changed.secsTo(QDateTime::currentDateTime()) > 2;
    const std::size_t mark = contentMark(file);
    if (!m_contents.contains(path) || m_contents[path].mark != mark)
        changes.append(path);
    m_contents[path] = {mark, hasSettled ? changed : QDateTime()};
}

bool isSourceFile(const QString &path)
{
    static const QRegularExpression source(
        R"(/([^./][^/]*\.(py|c|cc|cpp|cxx|h|hh|hpp|cmake)|CMakeLists\.txt|(openenv|openapp|level)\.ya?ml|pyproject\.toml)"
        R"(|(uv|poetry)\.lock|requirements[^/]*\.txt|Dockerfile|\.env)\z)",
        QRegularExpression::CaseInsensitiveOption);
    return path.contains(source);
}

bool SourceWatcher::counts(const QString &path) const
{
    return !m_written.contains(path) && (m_read.contains(path) || isSourceFile(path));
}

} // namespace es
