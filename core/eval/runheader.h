#pragma once

#include "evalconfig.h"
#include "runsettings.h"

#include "core/episode/episode.h"
#include "core/project/rewardrules.h"

#include <QMap>

namespace es {

inline constexpr int runFormatVersion = 1;

/// Maps each file's path to a hash of its content.
using FileMarks = QMap<QString, QString>;

/// A run's run.json: what was played and how. docs/evaluating.md describes the folder.
struct RunHeader
{
    /// The default folder for runs, inside the XDG data folder.
    static QString defaultLibrary();
    static QString libraryIn(const QString &dataFolder) { return dataFolder + "/runs"; }
    /// Makes an empty folder in `library`.
    static QString newFolder(const QString &library, const QString &title);
    /// The folders of the runs in `library`, the newest first.
    static QStringList foldersIn(const QString &library);
    /// Finds a run's folder. `named` is the folder, a file in it, or the run's name in `library`.
    static Result<QString> find(const QString &named, const QString &library);

    static Result<RunHeader> read(const QString &folder);
    Result<> write(const QString &folder) const;
    static Result<RunHeader> readFrom(const QString &path);
    Result<> writeTo(const QString &path) const;

    EvalConfig config() const;
    /// The run's name, or else its policy and split.
    QString caption() const;
    bool isRegrade() const { return actionsStarted.isValid(); }

    QString name = {};
    /// The header that all of the run's episodes share.
    EpisodeHeader environment = {};
    Json tools = {};
    /// For a regrade, the start of the run in which the policy chose the actions.
    QDateTime actionsStarted = {};
    /// The next four members detect what has changed since the run. See fingerprint.h.
    QString fingerprint = {};
    FileMarks sources = {};
    FileMarks policyFiles = {};
    FileMarks inputs = {};
    /// A hash of each variable that the user gave, apart from secrets.
    FileMarks variables = {};
    RewardRules rewards = {};
    /// The level's text. The run's episodes are replayed on it, even if the level's file has changed.
    QString level = {};
    /// An initial state, if it shows a grid.
    Json scene = {};
    RunSettings settings = {};
    QString version = ENVSTUDIO_VERSION;
    QStringList warnings = {};
    /// The scores when the run last stopped, for lists of runs. Null while it runs, and after a crash.
    Json scores = {};
};

} // namespace es
