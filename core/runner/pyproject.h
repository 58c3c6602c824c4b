#pragma once

#include "packagesources.h"

#include "core/base/result.h"

#include <QStringList>

namespace es {

/// What running a project needs from its pyproject.toml.
struct Pyproject
{
    /// All fields are empty if `folder` has no pyproject.toml.
    static Result<Pyproject> read(const QString &folder);

    QString path;
    QString name;
    QString version;
    /// The package that the setuptools configuration maps to the project's folder itself.
    QString rootPackage;
    QStringList dependencies;
    /// What "uv run server" calls, as module:function.
    QString serverScript;
    /// From requires-python, such as ">=3.12".
    QString pythonVersions;
    /// Reading the dependencies would require a build, which writes into the project's folder.
    bool hasDynamicDependencies = false;
    PackageSources sources;
    /// The parts that decide what is installed, as text.
    QString installSettings;
};

/// The project's own dependencies if uv.lock lists them, or else all package names in uv.lock or poetry.lock.
Result<QStringList> readLockedNames(const QString &path);
/// "name==version" for what uv.lock or poetry.lock takes from a registry in one version.
Result<QStringList> readLockedVersions(const QString &path);

} // namespace es
