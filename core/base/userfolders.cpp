#include "userfolders.h"

#include "platform.h"
#include "text.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace es {

QString shortHash(const QByteArray &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16);
}

QString dataFolder(const QString &purpose)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/envstudio/" + purpose;
}

QString cacheFolder(const QString &purpose)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/envstudio/" + purpose;
}

QString cacheFolder(const QString &purpose, const QString &projectFolder)
{
    static const QRegularExpression unfit("[^A-Za-z0-9_]");
    return compose("%1/%2-%3", cacheFolder(purpose),
                   projectFolder.section('/', -1).left(32).replace(unfit, "_"),
                   shortHash(projectFolder.toUtf8()));
}

QString scratchFolder()
{
    const QFileInfo onDisk(platform::temporaryFolderOnDisk());
    return qEnvironmentVariableIsEmpty("TMPDIR") && onDisk.isWritable() ? onDisk.filePath()
                                                                        : QDir::tempPath();
}

Result<std::shared_ptr<QTemporaryDir>> makeScratchFolder(const QString &purpose)
{
    auto folder =
        std::make_shared<QTemporaryDir>(compose("%1/envstudio-%2-XXXXXX", scratchFolder(), purpose));
    if (!folder->isValid())
        return fail(ErrorCode::Io, "No temporary folder can be made: " + folder->errorString(),
                    "Check TMPDIR and the free space.");
    return folder;
}

} // namespace es
