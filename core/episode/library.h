#pragma once

#include "episode.h"

#include <QFileSystemWatcher>
#include <QHash>
#include <QTimer>

namespace es {

/// The folder of saved episodes. An episode's name is its file's name, so the folder is all there is to keep.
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
        /// Of the last turn.
        TurnFacts last = {};
        /// Why it cannot be opened.
        std::optional<Error> problem = {};
        QString inputs = {};
        /// Of the file, when the above was read.
        qint64 size = -1;

        /// Every word is in its name, environment, date or actions.
        bool matches(const QString &words) const;
    };

    /// In the XDG data folder.
    static QString defaultFolder();
    explicit EpisodeLibrary(QString folder, QObject *parent = nullptr);

    const QString &folder() const { return m_folder; }
    static QString nameOf(const QString &path);
    /// The file exists, and is not in a trash.
    static bool isKept(const QString &path);
    /// The path of an episode with this name. Fails if the name is unfit or taken.
    static Result<QString> pathFor(const QString &folder, const QString &name);
    /// A path in the folder that no file has yet. Thread-safe.
    static QString newPath(const QString &folder, const EpisodeHeader &header, const QString &remark = {});

    /// The newest first. Nothing is read until the first refresh().
    const std::vector<Entry> &entries() const { return m_entries; }
    /// Reads what has changed, in the background, and from then on follows files that come and go.
    void refresh();
    /// Updates the entry of an episode that is being played, without reading its file.
    void note(const Episode &episode);

    Result<> rename(const QString &path, const QString &name);
    /// Moves them to the folder's Trash.
    Result<> remove(const QStringList &paths);
    /// Of the last rename() or remove().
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
    QTimer m_refreshDelay;
};

} // namespace es
