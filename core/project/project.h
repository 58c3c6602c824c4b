#pragma once

#include "core/base/result.h"

namespace es {

inline constexpr int projectFormatVersion = 1;

/// A folder with a manifest and a grid level.
struct Project
{
    /// Reads the manifest. Changes nothing and runs nothing.
    static Result<Project> open(const QString &folder);
    /// Empty if `folder` has none.
    static QString findManifest(const QString &folder);
    static QString findLevel(const QString &folder);

    /// Absolute, like the paths below.
    QString folder;
    QString manifestPath;
    QString levelPath;
    /// Empty if there is none.
    QString readmePath;

    QString name;
    QString description;
    QString version;
    QString author;
};

} // namespace es
