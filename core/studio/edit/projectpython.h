#pragma once

#include "core/runner/launchplan.h"
#include "core/studio/target/opentarget.h"

namespace es {

/// The interpreter of the open project, and where its imports are found.
struct ProjectPython
{
    /// Fails unless a trusted Python project is open, and has its interpreter.
    static Result<ProjectPython> of(OpenTarget &openTarget);

    QString interpreter;
    /// Changes when the studio installs other packages for the project.
    QByteArray installed;
    LaunchPlan plan;
};

bool isPythonFile(const QString &path);

} // namespace es
