#pragma once

#include <QString>

namespace es {

/// Sixteen hexadecimal digits, for where a path or a content cannot be a name itself.
QString shortHash(const QByteArray &bytes);

/// Below the XDG cache folder. Anything there can be made again.
QString cacheFolder(const QString &purpose);
/// The same, with a folder for each project.
QString cacheFolder(const QString &purpose, const QString &projectFolder);

} // namespace es
