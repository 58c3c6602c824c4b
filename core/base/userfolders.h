#pragma once

#include "result.h"

#include <QTemporaryDir>

#include <memory>

namespace es {

/// Sixteen hexadecimal digits, for where a path or a content cannot be a name itself.
QString shortHash(const QByteArray &bytes);

/// Below the XDG data folder.
QString dataFolder(const QString &purpose);

/// Below the XDG cache folder. Anything there can be made again.
QString cacheFolder(const QString &purpose);
/// The same, with a folder for each project.
QString cacheFolder(const QString &purpose, const QString &projectFolder);

/// For temporary files that may be large: TMPDIR, or else a folder that is not held in memory, as /tmp often
/// is.
QString scratchFolder();
/// A new folder there, which goes with its last owner.
Result<std::shared_ptr<QTemporaryDir>> makeScratchFolder(const QString &purpose);

} // namespace es
