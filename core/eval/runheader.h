#pragma once

#include "evalconfig.h"
#include "runsettings.h"

#include "core/episode/episode.h"
#include "core/project/rewardrules.h"

#include <QMap>

namespace es {

inline constexpr int runFormatVersion = 1;

/// By path: a hash of the file's content.
using FileMarks = QMap<QString, QString>;

/// A run's run.json: what was played and how. docs/evaluating.md describes the folder.
struct RunHeader
{
    /// In the XDG data folder.
    static QString defaultLibrary();
    /// Makes an empty folder in `library`.
    static QString newFolder(const QString &library, const QString &title);
    /// The folders of the runs in `library`, the newest first.
    static QStringList foldersIn(const QString &library);
    /// From a run's folder, a file in it, or its name in `library`.
    static Result<QString> find(const QString &named, const QString &library);

    static Result<RunHeader> read(const QString &folder);
    Result<> write(const QString &folder) const;
    static Result<RunHeader> readFrom(const QString &path);
    Result<> writeTo(const QString &path) const;

    EvalConfig config() const;
    /// Its name, or else its policy.
    QString caption() const { return name.isEmpty() ? settings.policy.caption() : name; }

    QString name = {};
    /// That of each of its episodes.
    EpisodeHeader environment = {};
    Json tools = {};
    /// These four tell what has changed since: see fingerprint.h.
    QString fingerprint = {};
    FileMarks sources = {};
    FileMarks policyFiles = {};
    FileMarks inputs = {};
    RewardRules rewards = {};
    /// The level's text. Its episodes are replayed on this, whatever has become of the file.
    QString level = {};
    /// A first state, if it shows a grid.
    Json scene = {};
    RunSettings settings = {};
    QString version = ENVSTUDIO_VERSION;
    QStringList warnings = {};
    /// As they were when it last stopped, for lists. Null while it runs, and after a crash.
    Json scores = {};
};

} // namespace es
