#include "folderidentity.h"

#include "core/base/json.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/project/project.h"

#include <QDateTime>
#include <QDir>

namespace es {
namespace {

/// Some file systems keep no time of birth, and give a new file the number of an old one. There the mark also
/// changes whenever `witness` does.
std::string shortBirthMark(const QString &path, const QString &witness = {})
{
    QByteArray mark = platform::birthMarkOf(path);
    if (QFileInfo::exists(witness) && !QFileInfo(path).birthTime().isValid())
        mark += ' ' + QByteArray::number(QFileInfo(witness).metadataChangeTime().toMSecsSinceEpoch());
    return shortHash(mark).toStdString();
}

std::string entryMark(const QString &path)
{
    return shortBirthMark(path, path);
}

/// Lists the first entries, except hidden ones, which survive `rm -r *`, and folders that a tool makes.
QFileInfoList ownEntriesOf(const QString &folder)
{
    constexpr qsizetype mostEntries = 32;
    QFileInfoList entries = QDir(folder).entryInfoList(
        QDir::AllEntries | QDir::NoDotAndDotDot | QDir::NoSymLinks, QDir::DirsFirst | QDir::Name);
    entries.removeIf(
        [](const QFileInfo &entry) { return entry.isDir() && isGeneratedFolder(entry.filePath()); });
    return entries.mid(0, mostEntries);
}

QString gitFolderOf(const QString &folder)
{
    QDir above(folder);
    while (!above.exists(".git") && above.cdUp()) {
    }
    return above.filePath(".git");
}

/// Git writes the description only when it makes the repository.
std::string gitMark(const QString &folder)
{
    const QString git = gitFolderOf(folder);
    return shortBirthMark(git, git + "/description");
}

/// Git replaces each file that it changes, and then writes its index.
bool wasWrittenByGit(const QString &folder)
{
    const QDateTime indexed = QFileInfo(gitFolderOf(folder) + "/index").lastModified();
    return indexed.isValid() && std::ranges::any_of(ownEntriesOf(folder), [&](const QFileInfo &entry) {
               return entry.metadataChangeTime() <= indexed;
           });
}

} // namespace

QString folderIdentity(const QString &folder)
{
    Json entries = Json::object();
    for (const QFileInfo &entry : ownEntriesOf(folder))
        entries[entry.fileName().toStdString()] = entryMark(entry.filePath());
    return jsonText({{"folder", shortBirthMark(folder)}, {"git", gitMark(folder)}, {"entries", entries}});
}

bool isSameFolder(const QString &folder, const QString &identity)
{
    const Json known = parseJson(identity).value_or(nullptr);
    if (member(known, "folder") != shortBirthMark(folder))
        return false;
    for (const auto &entry : member(known, "entries").items()) {
        if (entry.value() == entryMark(folder + '/' + toQString(entry.key())))
            return true;
    }
    return member(known, "git") == gitMark(folder) && wasWrittenByGit(folder);
}

} // namespace es
