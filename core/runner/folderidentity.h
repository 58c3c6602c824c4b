#pragma once

#include <QString>

/// Tells a folder that has been edited from another that has taken its place.
namespace es {

/// Returns a fingerprint to store. Renew it whenever isSameFolder() is true, since edits make it stale.
QString folderIdentity(const QString &folder);

/// True after saves, renamed files and `git pull`. False once the folder has been removed and made again, or
/// emptied and filled with other files.
bool isSameFolder(const QString &folder, const QString &identity);

} // namespace es
