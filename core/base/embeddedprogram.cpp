#include "embeddedprogram.h"

#include "core/base/files.h"
#include "core/base/userfolders.h"

#include <QDir>
#include <QMap>

namespace es {

Result<QString> unpackProgram(const QString &program)
{
    const QDir source(":/" + program);
    QMap<QString, QByteArray> files;
    for (const QString &name : filesBelow(source.path()))
        files.insert(name, readFile(source.filePath(name)).value_or(QByteArray()));
    const QDir folder(cacheFolder(program + '/' + shortHash(files.values().join())));
    for (auto file = files.cbegin(); file != files.cend(); ++file) {
        const QString path = folder.filePath(file.key());
        ES_RETURN_IF_FAILED(readFile(path) == *file ? Result<>() : writeFile(path, *file));
    }
    return folder.path();
}

} // namespace es
