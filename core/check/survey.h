#pragma once

#include "envundertest.h"

#include "core/contents/selection.h"
#include "core/runner/launchplan.h"

namespace es {

/// What a project's files say, read once for all checks. None of the files is run.
struct Survey
{
    /// Lines that a fault is most likely to be near.
    enum class Landmark { Reset, Step, State, App, Reward, Randomness, SharedData, Validator };

    static Survey make(const Project &project, const RunOptions &options, const EnvUnderTest &env);

    QString pathOf(const QString &name) const { return folder + '/' + name; }
    /// The Python file that a dotted name most likely means, or nothing.
    QString fileOfModule(const QString &module) const;
    /// What survey.py reports about the file, or null.
    const Json &factsOf(const QString &name) const;
    /// Each class with its file's name.
    std::vector<std::pair<QString, Json>> classes() const;
    /// Whether the server is made by OpenEnv's create_app() or a similar function.
    bool usesFramework() const;
    /// The class that derives from OpenEnv's Environment, with its file's name. Null if none does.
    std::pair<QString, Json> environment() const;

    /// `file:line` of the first match in the server's sources, or nothing.
    QString find(const QString &pattern) const;
    QString find(Landmark landmark) const;

    QString folder;
    Result<Selection> selection = Selection();
    Result<Pyproject> pyproject = Pyproject();
    /// Only for a Python project.
    std::optional<Result<LaunchPlan>> launch;
    QStringList pythonFiles;
    /// The output of survey.py.
    Result<Json> python = Json();
    /// survey.py ran in the project's own interpreter, and not in a fallback.
    bool isByOwnPython = false;
    /// Each source file's name and text. The file most likely to hold the rules is first.
    std::vector<std::pair<QString, QString>> sources;
};

/// The interpreter that the project runs with, or nothing while it has none.
QString pythonOf(const Project &project, const RunOptions &options);

/// `path:line` of the first match in a file, or only `path`.
QString placeOfMatch(const QString &path, const QString &pattern);

} // namespace es
