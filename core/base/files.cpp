#include "files.h"

#include "limits.h"
#include "platform.h"
#include "text.h"

#include <QDir>
#include <QDirIterator>
#include <QSaveFile>

namespace es {
namespace {

Result<> makeFolderOf(const QString &file)
{
    const QString folder = QFileInfo(file).absolutePath();
    if (QDir().mkpath(folder))
        return {};
    return fail(ErrorCode::Io, "The folder cannot be created.",
                "Check that you may write there, and that no file has its name.", folder);
}

Failure writeFailure(const QFileDevice &file, const QString &path)
{
    return fail(ErrorCode::Io, compose("The file cannot be written: %1.", writeProblem(file)), {}, path);
}

/// What is added at the end goes first, so that a full disk is met before anything is overwritten.
Result<> writeInPlace(const QString &path, const QByteArray &content)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadWrite | QIODevice::Unbuffered))
        return writeFailure(file, path);
    const qint64 size = file.size();
    const QByteArray added = content.mid(size);
    if (!file.seek(size) || file.write(added) != added.size()) {
        Failure failure = writeFailure(file, path);
        file.resize(size);
        return failure;
    }
    if (file.seek(0) && file.write(content) == content.size() && file.resize(content.size())
        && platform::syncToDisk(file.handle()))
        return {};
    return writeFailure(file, path);
}

} // namespace

Result<QByteArray> readFile(const QString &path, qint64 mostBytes)
{
    const QFileInfo info(path);
    if (!info.isFile())
        return fail(ErrorCode::NotFound, info.exists() ? "This is not a file." : "There is no such file.", {},
                    path);
    if (info.size() > mostBytes) {
        return fail(ErrorCode::InvalidInput,
                    compose("The file is larger than the limit of %1.", byteLimit(mostBytes)), {}, path);
    }
    QFile file(path);
    QByteArray content = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    if (!file.isOpen() || file.error() == QFile::ReadError)
        return fail(ErrorCode::Io, compose("The file cannot be read: %1.", file.errorString()), {}, path);
    return content;
}

Result<QString> readText(const QString &path)
{
    return readFile(path).and_then([&](const QByteArray &bytes) { return decodeText(bytes, path); });
}

QString skimText(const QString &path)
{
    return decodeLossily(readFile(path).value_or(QByteArray()));
}

Result<> writeFile(const QString &path, const QByteArray &content)
{
    return writeFileInPieces(path, [&](const ByteSink &write) { write(content); });
}

Result<> writeFileInPieces(const QString &path, const std::function<void(const ByteSink &)> &produce,
                           const std::function<Result<>()> &confirm)
{
    ES_RETURN_IF_FAILED(makeFolderOf(path));
    // A pipe or a device, such as /dev/null, is written to. QSaveFile would put a regular file in its place.
    const QFileInfo existing(path);
    const bool isStream = existing.exists() && !existing.isFile() && !existing.isDir();
    QFile stream(path);
    QSaveFile replacement(path);
    QFileDevice &file = isStream ? static_cast<QFileDevice &>(stream) : replacement;
    if (file.open(QIODevice::WriteOnly)) {
        // QSaveFile alone commits a file that a full disk has cut short: it misses a write that was only
        // partly taken and, before Qt 6.8.2, a failure of what is still buffered.
        bool isWhole = true;
        produce([&](const QByteArray &piece) { isWhole = isWhole && file.write(piece) == piece.size(); });
        ES_RETURN_IF_FAILED(confirm ? confirm() : Result<>());
        if (isWhole && file.flush() && (isStream || replacement.commit()))
            return {};
    }
    return writeFailure(file, path);
}

Result<> writeUsersFile(const QString &path, const QByteArray &content)
{
    const QFileInfo file(path);
    const bool isInPlace =
        file.exists()
        && (platform::mustBeWrittenInPlace(path) || !QFileInfo(file.canonicalPath()).isWritable());
    return isInPlace ? writeInPlace(path, content) : writeFile(path, content);
}

Result<> appendTo(QFile &file, QByteArrayView bytes)
{
    const qint64 written = file.write(bytes.data(), bytes.size());
    if (written == bytes.size())
        return {};
    Failure failure = writeFailure(file, file.fileName());
    if (written > 0)
        file.resize(file.size() - written);
    return failure;
}

QString writeProblem(const QFileDevice &file)
{
    // Qt reports no error for a write that was only partly taken.
    return file.error() == QFile::NoError ? "No space left on device" : file.errorString();
}

Result<> copyFile(const QString &from, const QString &to)
{
    ES_RETURN_IF_FAILED(makeFolderOf(to));
    QFile source(from);
    if (source.copy(to))
        return {};
    return fail(ErrorCode::Io, compose("The file cannot be copied to %1: %2.", to, source.errorString()), {},
                from);
}

QString findFile(const QString &folder, const QStringList &names)
{
    const QDir directory(folder);
    const QStringList present = directory.entryList(QDir::Files | QDir::Hidden, QDir::Name);
    for (const Qt::CaseSensitivity sensitivity : {Qt::CaseSensitive, Qt::CaseInsensitive}) {
        for (const QString &name : names) {
            for (const QString &candidate : present) {
                if (candidate.compare(name, sensitivity) == 0)
                    return directory.filePath(candidate);
            }
        }
    }
    return {};
}

QStringList filesBelow(const QString &folder)
{
    QStringList files;
    QDirIterator walk(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
    while (walk.hasNext())
        files.append(QDir(folder).relativeFilePath(walk.next()));
    files.sort();
    return files;
}

Result<> requireEmptyFolder(const QString &path)
{
    const QFileInfo info(path);
    const auto everything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
    if (info.isDir() ? QDir(path).isEmpty(everything) : !info.exists() && !info.isSymLink())
        return {};
    return fail(ErrorCode::Usage, info.isDir() ? "The folder is not empty." : "A file has this name already.",
                "Choose another name or place. Nothing was written.", path);
}

QString absolutePath(const QString &path)
{
    const bool atHome = path == "~" || path.startsWith("~/");
    return QDir::cleanPath(QDir::current().absoluteFilePath(atHome ? QDir::homePath() + path.mid(1) : path));
}

} // namespace es
