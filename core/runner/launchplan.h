#pragma once

#include "pyproject.h"

#include "core/project/project.h"

namespace es {

/// Where a Python project's app is looked for, by the rule in docs/projects.md. Making it runs nothing.
struct LaunchPlan
{
    /// Fails if no file could hold the app.
    static Result<LaunchPlan> make(const Project &project, const Pyproject &pyproject);

    /// Returns the plan for a copy of the project's files in `folder`.
    LaunchPlan movedTo(const QString &folder) const;

    /// Writes the generated folder that is last in `paths`. It makes the project importable as `package`, and
    /// lets the project read its own name and version as if it were installed.
    Result<> writeLinkFolder() const;

    QString root;
    QString package;
    QString distribution;
    QString version;
    /// How many levels above `root` the code's imports start, as with envs.my_env. 0 if they do not.
    int importLevels = 0;
    /// The entries for PYTHONPATH.
    QStringList paths;
    /// The candidates for the app, each as module:app, in the order in which they are tried.
    QStringList targets;
};

} // namespace es
