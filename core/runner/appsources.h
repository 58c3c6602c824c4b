#pragma once

#include "core/project/project.h"

#include <vector>

namespace es {

/// A file that a project's server runs or is configured by.
struct AppSource
{
    bool isPython() const { return path.endsWith(".py"); }
    /// Whether it imports that module, or one inside it.
    bool imports(const QString &module) const;
    /// Its string literals that could be names, with the line that each is on.
    std::vector<std::pair<QString, QString>> literals() const;

    /// Absolute. It may lie above the project.
    QString path = {};
    /// Without the lines that are comments.
    QString text = {};
    QStringList modules = {};
    /// The file that imports it, if a chain of plain imports leads here from the app.
    QString importer = {};
    /// It is the app itself, or has an importer.
    bool isImported = false;
};

/// Found from the text alone, by following imports and the names of files from the app. A script that the
/// server never reaches, such as a baseline that calls a model, is not among them. Nothing is run.
std::vector<AppSource> appSourcesOf(const Project &project);

} // namespace es
