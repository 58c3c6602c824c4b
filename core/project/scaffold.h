#pragma once

#include "core/base/result.h"

namespace es {

/// The checks of createProject(), without writing anything.
Result<> checkNewProject(const QString &name, const QString &parentFolder);

/// Writes `parentFolder/name` from a template and returns that folder. On failure nothing is left.
Result<QString> createProject(const QString &name, const QString &templateName, const QString &parentFolder);

} // namespace es
