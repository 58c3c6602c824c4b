#pragma once

#include "episode.h"
#include "secrets.h"

#include "core/server/watchablesession.h"

#include <deque>

namespace es {

/// Turns snapshots of another client's session into episodes.
class SnapshotWriter
{
public:
    /// `begun` gets each new episode before its first turn.
    SnapshotWriter(EpisodeHeader identity, Secrets secrets,
                   std::function<void(Episode &, qint64 number)> begun);

    Turn write(const SessionSnapshot &snapshot);
    /// The episode that received the last turn.
    const SharedEpisode &episode() const { return m_episode; }
    /// Makes the next turn begin a new episode.
    void cut() { m_episode.reset(); }

private:
    EpisodeHeader m_identity;
    std::function<void(Episode &, qint64)> m_begun;
    Secrets m_secrets;
    SharedEpisode m_episode;
    qint64 m_number = 0;
    qint64 m_lastStep = -1;
};

/// The limits of a recording, which the recordings of several sessions may share. Thread-safe.
class RecordingBudget
{
public:
    static constexpr qint64 mostEpisodes = 200;
    static constexpr qint64 backlogBytes = 64 * limits::mebibyte;

    /// Returns false if no more episodes may begin.
    bool takeEpisode();
    /// Lets no more episodes begin.
    void close() { m_isClosed = true; }
    /// Counts episodes from zero again.
    void reopen();
    bool isSpent() const { return m_isClosed || m_episodes >= mostEpisodes; }
    qint64 episodes() const { return std::min(m_episodes.load(), mostEpisodes); }

    /// The size of the turns that wait for the disk.
    std::atomic<qint64> waitingBytes = 0;

private:
    std::atomic<qint64> m_episodes = 0;
    std::atomic_bool m_isClosed = false;
};

/// Saves every turn of a session, without making the session wait for the disk. Thread-safe.
class SessionRecording
{
public:
    /// `label` tells this session's files from those of others.
    SessionRecording(EpisodeHeader identity, Secrets secrets, const QString &folder, const QString &label,
                     std::shared_ptr<RecordingBudget> budget = std::make_shared<RecordingBudget>());
    /// Saves the turns that are still queued.
    ~SessionRecording();

    /// The observer for WatchableSession::observe(). Returns false once the recording has ended.
    bool add(SessionSnapshot snapshot);
    /// Saves the queued turns.
    void flush();
    void stop(std::optional<Error> reason = {});
    /// While this is set, the recording ends when the next episode begins.
    void setLastEpisode(bool isLast) { m_isLastEpisode = isLast; }
    bool isLastEpisode() const { return m_isLastEpisode; }

    bool hasEnded() const;
    /// Why the recording ended by itself, if it did.
    std::optional<Error> ending() const;
    qint64 episodeCount() const { return m_episodeCount; }

private:
    const std::shared_ptr<RecordingBudget> m_budget;
    std::atomic_bool m_isLastEpisode = false;
    mutable std::mutex m_mutex;
    std::deque<SessionSnapshot> m_waiting;
    qint64 m_episode = -1;
    bool m_hasEnded = false;
    std::optional<Error> m_ending;

    std::mutex m_writing;
    SnapshotWriter m_writer;
    std::atomic<qint64> m_episodeCount = 0;
};

} // namespace es
