#pragma once

#include "core/project/project.h"

#include <vector>

namespace es {

/// A file that a project's server runs or is configured by.
struct AppSource
{
    bool isPython() const { return path.endsWith(".py"); }
    /// Whether the file imports `module` or one of its submodules.
    bool imports(const QString &module) const;
    /// The file's string literals that could be names, each with the line that it is on.
    std::vector<std::pair<QString, QString>> literals() const;

    /// The absolute path, which may lie above the project.
    QString path = {};
    /// The file's text without comment lines.
    QString text = {};
    QStringList modules = {};
    /// The file that imports this one, if a chain of plain imports leads here from the app.
    QString importer = {};
    /// True if the file is the app itself, or has an importer.
    bool isImported = false;
};

/// Finds the app's sources by following imports and file names in the text, without running anything. A
/// script that the server never reaches, such as a baseline that calls a model, is not included.
std::vector<AppSource> appSourcesOf(const Project &project);

} // namespace es
