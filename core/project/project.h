#pragma once

#include "core/base/credentials.h"
#include "core/base/json.h"
#include "core/base/result.h"

#include <QStringList>

#include <optional>

namespace es {

inline constexpr int projectFormatVersion = 1;

/// A folder with a manifest.
struct Project
{
    enum class Kind { Grid, Python, Cpp, OpenApp };

    /// Reads the manifest. Changes nothing and runs nothing.
    static Result<Project> open(const QString &folder);
    /// The project as it would be if its manifest had this text.
    static Result<Project> openWith(const QString &folder, const std::optional<QString> &manifestText);
    /// Each of these three returns an empty string if `folder` has no such file.
    static QString findManifest(const QString &folder);
    static QString findLevel(const QString &folder);
    static QString findOpenAppFile(const QString &folder);
    /// Returns the Dockerfile in the root, or else the one in server/.
    static QString findDockerfile(const QString &folder);
    /// `folder` if it is a project, or else the projects below it, as far as a quick search reaches.
    static QStringList findAll(const QString &folder);

    /// Advice for a Python project that has no app to import. Empty if it has no Dockerfile either.
    QString imageHint() const;
    /// Whether starting the project runs user-written code.
    bool hasCode() const { return kind == Kind::Python || kind == Kind::Cpp; }
    /// Whether starting the project does more than read its files.
    bool needsTrust() const { return hasCode() || namesAddresses; }

    /// The paths that are not compared when an episode is replayed after an edit.
    QStringList ignoredAfterEdit() const;
    /// The variables for a process that runs the project's code. `overriding` takes precedence over this
    /// process's variables, and those over the manifest's.
    QProcessEnvironment processVariables(const Variables &overriding) const;

    Kind kind = Kind::Grid;
    /// Absolute, like the paths below.
    QString folder;
    QString manifestPath;
    /// The project's level.yaml or openapp.yaml. Empty if the project has code.
    QString rulesPath;
    /// Empty if the project has no README.
    QString readmePath;

    QString name;
    /// envstudio.id, by which a Space knows the project that shipped it.
    QString id;
    QString description;
    QString version;
    QString author;
    /// The manifest's `app` value as written, without validation.
    QString app;
    /// 0 if the manifest names none.
    int port = 0;
    Variables variables;
    /// The worker processes that a Python project can use, since its sessions share nothing. See
    /// workerCount().
    QString workers = "1";
    /// The project points its browser at outside servers, or allows it to reach some.
    bool namesAddresses = false;
    /// False if steps have effects outside the environment, and must not be repeated unasked.
    bool allowsReplay = true;
    /// Paths that may differ between two runs of an episode.
    QStringList ignored;
    /// `views` and `boards` under `envstudio`: how Play shows the project.
    Json looks;
    /// An error in the manifest that does not keep the project from running.
    std::optional<Error> flaw;
};

/// The path at which a grid's state repeats its level. It changes on every edit, even if play does not.
inline constexpr const char *levelInState = "state.grid";

/// Whether a folder is hidden or generated, such as a venv, build or cache. Searches and watches skip it.
bool isGeneratedFolder(const QString &path);

/// Reads a number of worker processes, or "auto" for one a core.
Result<int> workerCount(const QString &text);

/// Fails unless `name` is a valid name for an environment variable.
Result<> checkVariableName(const QString &name);

} // namespace es
