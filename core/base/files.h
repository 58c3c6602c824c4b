#pragma once

#include "limits.h"
#include "result.h"

#include <QFile>
#include <QStringList>

namespace es {

/// Reads a whole regular file.
Result<QByteArray> readFile(const QString &path, qint64 mostBytes = limits::textFileBytes);

/// Reads a file with readFile() and decodes it with decodeText().
Result<QString> readText(const QString &path);

/// Reads a file of any encoding in order to search it. Returns an empty string if it cannot be read.
QString skimText(const QString &path);

/// Replaces the file atomically, and creates missing folders. A pipe or a device is written to directly.
Result<> writeFile(const QString &path, const QByteArray &content);

using ByteSink = std::function<void(const QByteArray &)>;
/// Like writeFile(), for content that `produce` gives in pieces. `confirm` can then reject the write.
Result<> writeFileInPieces(const QString &path, const std::function<void(const ByteSink &)> &produce,
                           const std::function<Result<>()> &confirm = {});

/// Like writeFile(), but writes in place if a new file would lose a hard link or owner, or cannot be made.
Result<> writeUsersFile(const QString &path, const QByteArray &content);

/// Appends all of `bytes` to a file that is open unbuffered. On failure the file is left as it was.
Result<> appendTo(QFile &file, QByteArrayView bytes);

/// Why a write has failed, such as "No space left on device".
QString writeProblem(const QFileDevice &file);

/// Copies a file with its permissions. Makes missing folders.
Result<> copyFile(const QString &from, const QString &to);

/// The path of the first of `names` in `folder`, in any letter case; empty if there is none.
QString findFile(const QString &folder, const QStringList &names);

/// Every file below `folder`, hidden ones too, relative to it and sorted.
QStringList filesBelow(const QString &folder);

/// Fails unless `path` is absent or an empty folder.
Result<> requireEmptyFolder(const QString &path);

/// An absolute path, with a leading "~" read as the home folder.
QString absolutePath(const QString &path);

} // namespace es
