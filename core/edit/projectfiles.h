#pragma once

#include "textquery.h"

#include "core/base/result.h"

#include <QMap>
#include <QStringList>

#include <vector>

namespace es {

/// False for files that tools have generated, and for Git's own folder.
bool isShownInProject(const QString &path);

/// The files that are shown, relative to `root`, as far as a bounded search reaches.
QStringList projectFiles(const QString &root);

/// Returns the file that a newcomer would read first, relative to `root`. Empty if none stands out.
QString mainFileOf(const QString &root);

struct FoundLine
{
    QString path;
    /// Line and column both count from 1.
    int line = 0;
    int column = 0;
    QString text;
};

/// The first `most` lines that match. `unsaved` has texts to search instead of the files, by absolute path.
std::vector<FoundLine> findInFiles(const QString &root, const TextQuery &query,
                                   const QMap<QString, QString> &unsaved, std::size_t most);

/// `name` may have folders in it, but must stay inside `root`. Each returns the new path, and overwrites
/// nothing.
Result<QString> createEntry(const QString &root, const QString &folder, const QString &name, bool isFolder);
Result<QString> renameEntry(const QString &root, const QString &path, const QString &name);
/// Moves the entry to the desktop's trash. Never deletes it permanently.
Result<> trashEntry(const QString &path);

} // namespace es
