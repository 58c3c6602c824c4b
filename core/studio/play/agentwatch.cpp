#include "agentwatch.h"

#include "core/base/files.h"
#include "core/episode/library.h"

#include <QDir>

namespace es {

AgentWatch::AgentWatch(OpenTarget &openTarget, QString episodeFolder)
    : m_openTarget(openTarget), m_episodeFolder(std::move(episodeFolder))
{
    connect(&openTarget, &OpenTarget::opened, this, &AgentWatch::followTarget);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &AgentWatch::readNote);
    connect(&m_play, &PlayModel::turnTaken, this, [this](int step) {
        if (step > 0 && !m_play.replayGoal())
            m_sincePlayedByHand.start();
    });
}

void AgentWatch::show()
{
    m_play.timeline().show(m_episode, Timeline::Source::Saved);
    m_play.timeline().setCursor(m_episode->stepCount());
}

void AgentWatch::followTarget()
{
    const Target &target = *m_openTarget.target();
    m_reading.cancel();
    m_episode.reset();
    m_notePath =
        target.isEditable() ? EpisodeLibrary::agentNotePath(m_episodeFolder, target.location) : QString();
    m_note = readFile(m_notePath).value_or(QByteArray());
    if (const QString folder = QFileInfo(m_notePath).path();
        !m_notePath.isEmpty() && m_watcher.directories().isEmpty() && QDir().mkpath(folder))
        m_watcher.addPath(folder);
}

void AgentWatch::readNote()
{
    constexpr qint64 quietMilliseconds = 30'000;
    const QByteArray note = readFile(m_notePath).value_or(m_note);
    if (std::exchange(m_note, note) == note)
        return;
    const QString path = textOf(member(parseJson(note.toStdString()).value_or(Json()), "episode"));
    m_reading.run(true, std::bind_front(&Episode::open, path), [this](const Result<SharedEpisode> &episode) {
        if (!episode)
            return;
        const bool isIdle =
            !m_sincePlayedByHand.isValid() || m_sincePlayedByHand.hasExpired(quietMilliseconds);
        const bool shows = m_play.timeline().episode() == m_episode || (m_play.isOnShow() && isIdle);
        m_episode = *episode;
        m_episode->setLabel("A coding agent's episode");
        if (shows)
            show();
        emit played(shows);
    });
}

} // namespace es
