#pragma once

#include "pyproject.h"

#include "core/base/childprocess.h"

#include <QMap>

namespace es {

/// How a project's Python environment is made, in our cache. Making the plan runs and writes nothing.
struct InstallPlan
{
    struct Step
    {
        QString activity;
        /// Alternative commands, tried in order until one succeeds.
        std::vector<Command> ways;
    };

    /// `uv` is that program's path; without it, venv and pip are used.
    static Result<InstallPlan> make(const QString &projectFolder, const Pyproject &pyproject,
                                    const QString &uv);
    /// A plan for a tool of ours, in a folder of the cache. `pythons` is a range such as ">=3.11".
    static InstallPlan ofTool(const QString &title, const QString &folderName, const QStringList &packages,
                              const QString &pythons);
    static QString findUv();
    static QString folderFor(const QString &projectFolder);

    QString python() const { return folder + "/venv/bin/python"; }
    /// The file that holds the fingerprint once everything is installed.
    QString stampPath() const { return folder + "/installed"; }
    bool isDone() const;
    /// Returns a plan that adds a project's second dependency list, for when the first turned out to be
    /// incomplete. Returns nullopt if there is no second list, or it is already installed.
    std::optional<InstallPlan> supplement() const;
    /// Returns a plan with those of the user's variables that the installer reads or a list refers to.
    InstallPlan withVariables(const Variables &variables) const;
    /// Writes the files that the steps read.
    Result<> writeFiles() const;

    QString folder;
    /// What an error says cannot be installed.
    QString subject = "The project's packages";
    /// The project's file that lists what it needs; empty if there is none.
    QString source;
    /// The requirements from the project's dependency lists.
    QStringList requirements;
    /// The project's lock file, or empty if there is none.
    QString lock;
    /// The content that writeFiles() writes, by path.
    QMap<QString, QString> files;
    std::vector<Step> steps;
    std::optional<Step> supplementStep;
    /// Changes with whatever decides what is installed.
    QByteArray fingerprint;
};

} // namespace es
