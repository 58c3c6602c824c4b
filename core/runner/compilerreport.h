#pragma once

#include "problem.h"

#include <QStringList>

#include <vector>

namespace es {

/// The errors in what CMake, GCC or Clang, and the linker said, each placed in the project's own files if
/// it can be. Never empty.
std::vector<Problem> buildProblems(const QStringList &output, const QString &projectFolder);

/// From the output of `addr2line -f -i -C` for a crashed plugin's frames, the innermost first.
Problem crashProblem(const QString &cause, const QStringList &frames, const QString &projectFolder);

} // namespace es
