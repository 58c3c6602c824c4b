#pragma once

#include "packagesources.h"

#include "core/base/result.h"

#include <QStringList>

namespace es {

/// What running a project needs from its pyproject.toml.
struct Pyproject
{
    /// Empty throughout if `folder` has none.
    static Result<Pyproject> read(const QString &folder);

    QString path;
    QString name;
    QString version;
    /// The package that setuptools is told lies in the project's folder itself.
    QString rootPackage;
    QStringList dependencies;
    /// What "uv run server" calls, as module:function.
    QString serverScript;
    /// From requires-python, such as ">=3.12".
    QString pythonVersions;
    /// Reading its dependencies would build it, which writes into its folder.
    bool hasDynamicDependencies = false;
    PackageSources sources;
    /// The parts that decide what is installed, as text.
    QString installSettings;
};

/// The project's dependencies as uv.lock has them, or else the names of all packages in that or poetry.lock.
Result<QStringList> readLockedNames(const QString &path);
/// "name==version" for what uv.lock or poetry.lock takes from a registry in one version.
Result<QStringList> readLockedVersions(const QString &path);

} // namespace es
