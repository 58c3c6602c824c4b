#pragma once

#include "selection.h"

#include "core/project/project.h"

namespace es {

/// Returns a warning for each file or folder that a Python project's app imports or names, but that is left
/// out or lies outside `root`, the canonical folder that is shipped.
QStringList missingFileWarnings(const Project &project, const QString &root,
                                const std::vector<LeftOut> &leftOut);

} // namespace es
