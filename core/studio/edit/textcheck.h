#pragma once

#include "core/runner/problem.h"

namespace es {

/// What a file is to the project or level that it belongs to.
enum class FileRole { Other, Manifest, Level, LevelSet, OpenAppTasks, Records };

/// `owner` is as in Documents.
FileRole roleOf(const QString &path, const QString &text, const QString &owner);

/// What reading the file would find if it had this text. Any thread may call it.
std::vector<Problem> problemsInText(const QString &path, const QString &text, const QString &owner);

} // namespace es
