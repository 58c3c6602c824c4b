#include "embeddedprogram.h"

#include "files.h"
#include "userfolders.h"

#include <QDir>
#include <QMap>

namespace es {
namespace {

using EmbeddedFiles = QMap<QString, QByteArray>;

EmbeddedFiles embeddedFilesOf(const QString &name)
{
    const QDir source(":/" + name);
    EmbeddedFiles files;
    for (const QString &path : filesBelow(source.path()))
        files.insert(path, readFile(source.filePath(path)).value_or(QByteArray()));
    return files;
}

Result<> writeChanged(const EmbeddedFiles &files, const QDir &folder)
{
    for (auto file = files.cbegin(); file != files.cend(); ++file) {
        const QString path = folder.filePath(file.key());
        ES_RETURN_IF_FAILED(readFile(path) == *file ? Result<>() : writeFile(path, *file));
    }
    return {};
}

} // namespace

Result<QString> unpackProgram(const QString &program)
{
    const EmbeddedFiles files = embeddedFilesOf(program);
    const QDir folder(cacheFolder(program + '/' + shortHash(files.values().join())));
    return writeChanged(files, folder).map([&] { return folder.path(); });
}

Result<> unpackTemplate(const QString &source, const QString &folder, const QByteArray &placeholder,
                        const QByteArray &value)
{
    EmbeddedFiles files = embeddedFilesOf(source);
    for (QByteArray &content : files)
        content.replace(placeholder, value);
    return writeChanged(files, folder);
}

} // namespace es
