#pragma once

#include "problem.h"

#include <QStringList>

#include <vector>

namespace es {

/// Extracts the errors from the output of CMake, GCC or Clang, and the linker. Each is located in the
/// project's own files if possible. The result is never empty.
std::vector<Problem> buildProblems(const QStringList &output, const QString &projectFolder);

/// Describes a plugin's crash. `frames` is the output of `addr2line -f -i -C`, the innermost frame first.
Problem crashProblem(const QString &cause, const QStringList &frames, const QString &projectFolder);

} // namespace es
