#pragma once

#include "pyproject.h"

#include "core/project/project.h"

namespace es {

/// Where a Python project's app is looked for, by the rule in docs/projects.md. Making it runs nothing.
struct LaunchPlan
{
    /// Fails if no file could hold the app.
    static Result<LaunchPlan> make(const Project &project, const Pyproject &pyproject);

    /// For a copy of the project's files in `folder`.
    LaunchPlan movedTo(const QString &folder) const;

    /// Writes the folder of ours that is last in `paths`. It makes the project importable as `package`, and
    /// lets it read its own name and version as if it were installed.
    Result<> writeLinkFolder() const;

    QString root;
    QString package;
    QString distribution;
    QString version;
    /// How far above `root` the folder is from which the code imports itself, as in envs.my_env. 0 if none.
    int importLevels = 0;
    /// For PYTHONPATH.
    QStringList paths;
    /// Each is module:app, and they are tried in this order.
    QStringList targets;
};

} // namespace es
