#pragma once

#include "result.h"

#include <QTemporaryDir>

#include <memory>

namespace es {

/// Returns sixteen hexadecimal digits, for naming a file after a path or some content.
QString shortHash(const QByteArray &bytes);

/// Returns a folder below the XDG data folder.
QString dataFolder(const QString &purpose);

/// Returns a folder below the XDG cache folder. Anything stored there can be regenerated.
QString cacheFolder(const QString &purpose);
/// Returns a cache folder that is separate for each project.
QString cacheFolder(const QString &purpose, const QString &projectFolder);

/// The folder for large temporary files: TMPDIR, or else one on disk, since /tmp is often in memory.
QString scratchFolder();
/// Creates a folder in scratchFolder(), which is removed when its last owner is destroyed.
Result<std::shared_ptr<QTemporaryDir>> makeScratchFolder(const QString &purpose);

} // namespace es
