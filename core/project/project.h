#pragma once

#include "core/base/credentials.h"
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
    /// Empty if `folder` has none.
    static QString findManifest(const QString &folder);
    static QString findLevel(const QString &folder);
    static QString findOpenAppFile(const QString &folder);
    /// The one in the root, or else in server/.
    static QString findDockerfile(const QString &folder);
    /// `folder` if it is a project, or else the projects below it, as far as a quick search reaches.
    static QStringList findAll(const QString &folder);

    /// Starting it runs code that someone wrote.
    bool hasCode() const { return kind == Kind::Python || kind == Kind::Cpp; }
    /// Starting it does more than read its files.
    bool needsTrust() const { return hasCode() || namesAddresses; }

    /// What is left aside when an episode is replayed after an edit.
    QStringList ignoredAfterEdit() const;
    /// For a process that runs its code: the manifest's variables where ours do not set them, and
    /// `overriding` over both.
    QProcessEnvironment processVariables(const Variables &overriding) const;

    Kind kind = Kind::Grid;
    /// Absolute, like the paths below.
    QString folder;
    QString manifestPath;
    /// Its level.yaml or openapp.yaml. Empty if it has code.
    QString rulesPath;
    /// Empty if there is none.
    QString readmePath;

    QString name;
    /// envstudio.id, by which a Space knows the project that shipped it.
    QString id;
    QString description;
    QString version;
    QString author;
    /// As written: it may be anything.
    QString app;
    /// 0 if the manifest names none.
    int port = 0;
    Variables variables;
    /// It sends its browser to servers, or lets it go to some.
    bool namesAddresses = false;
    /// False if steps have effects outside the environment, and must not be repeated unasked.
    bool allowsReplay = true;
    /// Paths that may differ between two runs of an episode.
    QStringList ignored;
    /// What is wrong with a manifest that the project runs without.
    std::optional<Error> flaw;
};

/// Where a grid's state repeats its level. Any edit changes that, which says nothing of how it plays.
inline constexpr const char *levelInState = "state.grid";

/// Hidden, or made by a tool: a virtual environment, a build, a cache. Searches and watches leave it out.
bool isGeneratedFolder(const QString &path);

/// A name that a process's variable can have.
Result<> checkVariableName(const QString &name);

} // namespace es
