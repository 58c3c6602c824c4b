#pragma once

#include "result.h"

#include <QFile>
#include <QStringList>

namespace es {

/// A whole regular file of at most limits::textFileBytes.
Result<QByteArray> readFile(const QString &path);

/// readFile(), and then decodeText().
Result<QString> readText(const QString &path);

/// For searching a file that may be absent or in any encoding. Empty if it cannot be read.
QString skimText(const QString &path);

/// Replaces the file in one step, or leaves it as it was. Makes missing folders. A pipe or a device is
/// written to instead.
Result<> writeFile(const QString &path, const QByteArray &content);

using ByteSink = std::function<void(const QByteArray &)>;
/// The same, for content that `produce` gives piece by piece. `confirm` may then refuse what was given.
Result<> writeFileInPieces(const QString &path, const std::function<void(const ByteSink &)> &produce,
                           const std::function<Result<>()> &confirm = {});

/// As writeFile(), but in place where a new file would lose a hard link or the owner, or cannot be made.
Result<> writeUsersFile(const QString &path, const QByteArray &content);

/// Adds all of `bytes` to a file that is open without a buffer, or else leaves it as it was.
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
