#pragma once

#include <QStringList>

namespace es {

/// Returns the lines that a git command prints in `folder`, or none if it fails or git is missing. Use it
/// only for read-only commands that run nothing which the repository configures.
QStringList askGit(const QString &folder, const QStringList &arguments);

} // namespace es
