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
        /// Tried in turn until one succeeds.
        std::vector<Command> ways;
    };

    /// `uv` is that program's path; without it, venv and pip are used.
    static Result<InstallPlan> make(const QString &projectFolder, const Pyproject &pyproject,
                                    const QString &uv);
    static QString findUv();
    static QString folderFor(const QString &projectFolder);

    QString python() const { return folder + "/venv/bin/python"; }
    /// Holds the fingerprint once everything is installed.
    QString stampPath() const { return folder + "/installed"; }
    bool isDone() const;
    /// For a project with two lists, of which the first has turned out to lack something: adds the other to
    /// what is installed. Nothing if there is no other, or it has been added.
    std::optional<InstallPlan> supplement() const;
    /// Gives the installer those of the user's variables that are meant for it, or that a list refers to.
    InstallPlan withVariables(const Variables &variables) const;
    /// What the steps read.
    Result<> writeFiles() const;

    QString folder;
    /// The project's file that lists what it needs; empty if there is none.
    QString source;
    /// What the project's lists ask for.
    QStringList requirements;
    /// Empty if there is none.
    QString lock;
    /// By path.
    QMap<QString, QString> files;
    std::vector<Step> steps;
    std::optional<Step> supplementStep;
    /// Changes with whatever decides what is installed.
    QByteArray fingerprint;
};

} // namespace es
