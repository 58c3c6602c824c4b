#pragma once

#include "core/studio/target/opentarget.h"

#include <QFileSystemWatcher>

namespace es {

/// Follows the episodes that a coding agent plays on the open project through `envctl mcp`.
class AgentWatch : public QObject
{
    Q_OBJECT

public:
    AgentWatch(OpenTarget &openTarget, QString episodeFolder);

    /// The agent's latest episode since the project was opened, or null.
    const SharedEpisode &episode() const { return m_episode; }
    void show();

signals:
    /// Unless `isShown`, the user was busy with another episode, which stays on screen.
    void played(bool isShown);

private:
    void followTarget();
    void readNote();

    OpenTarget &m_openTarget;
    PlayModel &m_play = m_openTarget.play();
    const QString m_episodeFolder;
    QString m_notePath;
    QByteArray m_note;
    SharedEpisode m_episode;
    QElapsedTimer m_sincePlayedByHand;
    QFileSystemWatcher m_watcher{this};
    LatestOnly m_reading{this};
};

} // namespace es
