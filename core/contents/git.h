#pragma once

#include <QStringList>

namespace es {

/// The lines that a git command prints in `folder`. None if it fails, or git is not installed. Only for
/// commands that read, and that run nothing which the repository configures.
QStringList askGit(const QString &folder, const QStringList &arguments);

} // namespace es
