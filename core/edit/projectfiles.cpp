#include "projectfiles.h"

#include "textfile.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/project/project.h"

#include <QDir>
#include <QStandardPaths>

namespace es {
namespace {

Result<QString> freePathFor(const QString &root, const QString &folder, const QString &name)
{
    QString path = QDir::cleanPath(QDir(folder).filePath(name.trimmed()));
    if (name.trimmed().isEmpty())
        return fail(ErrorCode::Usage, "Enter a name.");
    if (!path.startsWith(root + '/'))
        return fail(ErrorCode::Usage, "The name leads outside the project.");
    if (QFileInfo::exists(path) || QFileInfo(path).isSymLink())
        return fail(ErrorCode::Usage, compose("There is a %1 already.", name.trimmed()),
                    "Choose another name.");
    if (!QDir().mkpath(QFileInfo(path).path()))
        return fail(ErrorCode::Io, "The folder cannot be created.", "Check that you may write there.",
                    QFileInfo(path).path());
    return path;
}

} // namespace

bool isShownInProject(const QString &path)
{
    const QFileInfo entry(path);
    return !entry.isDir() || !isGeneratedFolder(path) || entry.fileName() == ".github";
}

QStringList projectFiles(const QString &root)
{
    constexpr qsizetype most = 20'000;
    QStringList files;
    QStringList folders{root};
    for (qsizetype index = 0; index < folders.size() && files.size() + folders.size() < most; ++index) {
        for (const QFileInfo &entry :
             QDir(folders[index]).entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)) {
            if (entry.isFile())
                files.append(entry.filePath().mid(root.size() + 1));
            else if (entry.isDir() && !entry.isSymLink() && isShownInProject(entry.filePath()))
                folders.append(entry.filePath());
        }
    }
    return files;
}

QString mainFileOf(const QString &root)
{
    const QStringList files = projectFiles(root);
    for (const char *likely : {R"((level|openapp)\.ya?ml)", R"((server|src)/\w*environment\.(py|cpp))",
                               R"((server/)?(app|main)\.py)", R"(openenv\.ya?ml)"}) {
        const qsizetype index =
            files.indexOf(QRegularExpression(likely, QRegularExpression::CaseInsensitiveOption));
        if (index >= 0)
            return files[index];
    }
    return {};
}

std::vector<FoundLine> findInFiles(const QString &root, const TextQuery &query,
                                   const QMap<QString, QString> &unsaved, std::size_t most)
{
    constexpr qsizetype shownBefore = 60;
    constexpr qsizetype shownLength = 240;
    const QRegularExpression pattern = query.pattern();
    std::vector<FoundLine> found;
    for (const QString &name :
         pattern.isValid() && !query.text.isEmpty() ? projectFiles(root) : QStringList()) {
        const QString path = root + '/' + name;
        const QString text =
            unsaved.contains(path) ? unsaved[path] : TextFile::read(path).value_or(TextFile()).text;
        int number = 0;
        for (const QString &line : withPlainLineEnds(text).split('\n')) {
            ++number;
            const qsizetype at = line.indexOf(pattern);
            if (at < 0)
                continue;
            if (found.size() == most)
                return found;
            found.push_back({path, number, static_cast<int>(at) + 1,
                             line.mid(std::max<qsizetype>(0, at - shownBefore), shownLength).trimmed()});
        }
    }
    return found;
}

Result<QString> createEntry(const QString &root, const QString &folder, const QString &name, bool isFolder)
{
    ES_ASSIGN_OR_RETURN(QString path, freePathFor(root, folder, name));
    if (isFolder && !QDir().mkdir(path))
        return fail(ErrorCode::Io, "The folder cannot be created.", "Check that you may write there.", path);
    return (isFolder ? Result<>() : writeFile(path, {})).map([&] { return path; });
}

Result<QString> renameEntry(const QString &root, const QString &path, const QString &name)
{
    if (name.trimmed() == QFileInfo(path).fileName())
        return path;
    ES_ASSIGN_OR_RETURN(QString renamed, freePathFor(root, QFileInfo(path).path(), name));
    if (QDir().rename(path, renamed))
        return renamed;
    return fail(ErrorCode::Io, "The file or folder cannot be renamed.",
                "Check that you may write in its folder.", path);
}

Result<> trashEntry(const QString &path)
{
    // Qt makes the trash, but not the folder that holds it.
    QDir().mkpath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation));
    if (QFile file(path); !file.moveToTrash()) {
        return fail(ErrorCode::Io,
                    compose("The file or folder cannot be moved to the trash: %1.", file.errorString()),
                    "Nothing was deleted.", path);
    }
    return {};
}

} // namespace es
