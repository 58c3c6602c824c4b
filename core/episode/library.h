#pragma once

#include "episode.h"

#include "core/base/delay.h"

#include <QFileSystemWatcher>
#include <QHash>

namespace es {

/// The folder of saved episodes. An episode's name is its file's name, so no other index is needed.
class EpisodeLibrary : public QObject
{
    Q_OBJECT

public:
    struct Entry
    {
        QString path;
        QString name = {};
        QString target = {};
        QString title = {};
        QDateTime started = {};
        /// The facts of the last turn.
        TurnFacts last = {};
        /// Why the episode cannot be opened.
        std::optional<Error> problem = {};
        QString inputs = {};
        /// The file's size when this entry was read.
        qint64 size = -1;
        /// Its recording began after the reset.
        bool wasJoinedLate = false;

        /// Whether each of `words` occurs in the episode's name, environment, date or actions.
        bool matches(const QString &words) const;
    };

    /// Returns the library's folder below the XDG data folder.
    static QString defaultFolder();
    explicit EpisodeLibrary(QString folder, QObject *parent = nullptr);

    const QString &folder() const { return m_folder; }
    static QString nameOf(const QString &path);
    /// Whether the file exists and is not in a trash folder.
    static bool isKept(const QString &path);
    /// Returns the path for an episode with this name. Fails if the name is invalid or taken.
    static Result<QString> pathFor(const QString &folder, const QString &name);
    /// A path in the folder that no file has yet. Thread-safe.
    static QString newPath(const QString &folder, const EpisodeHeader &header, const QString &remark = {});
    /// The file in which `envctl mcp` names the episode that a coding agent is playing on `target`.
    static QString agentNotePath(const QString &folder, const QString &target);

    /// Sorted newest first. Nothing is read until the first refresh().
    const std::vector<Entry> &entries() const { return m_entries; }
    /// Reads what has changed, in the background, and from then on follows files that come and go.
    void refresh();
    /// Updates the entry of an episode that is being played, without reading its file.
    void note(const Episode &episode);

    Result<> rename(const QString &path, const QString &name);
    /// Moves the episodes to the folder's Trash.
    Result<> remove(const QStringList &paths);
    /// Whether there is a rename() or remove() to undo.
    bool canUndo() const { return !m_moves.isEmpty(); }
    Result<> undo();

signals:
    void changed();
    void moved(const QString &from, const QString &to);

private:
    using Moves = QList<std::pair<QString, QString>>;

    Result<> move(const QString &from, const QString &to);
    void noteMove(const QString &from, const QString &to);

    const QString m_folder;
    std::vector<Entry> m_entries;
    /// What undo() reverses, the latest last.
    QList<Moves> m_moves;
    LatestOnly m_listing{this};
    QFileSystemWatcher m_watcher;
    Delay m_refreshDelay{this, &EpisodeLibrary::refresh, std::chrono::milliseconds(200)};
};

} // namespace es
