#pragma once

#include <QString>

/// Tells a folder that has been edited from another that has taken its place.
namespace es {

/// A text to store. It should be made again whenever isSameFolder() has held, since edits wear it out.
QString folderIdentity(const QString &folder);

/// True after saves, renamed files and `git pull`. False once the folder has been removed and made again, or
/// emptied and filled with other files.
bool isSameFolder(const QString &folder, const QString &identity);

} // namespace es
