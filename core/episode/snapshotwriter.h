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

/// Saves every turn of a session, without making the session wait for the disk. Thread-safe.
class SessionRecording
{
public:
    static constexpr qint64 mostEpisodes = 200;
    static constexpr qint64 backlogBytes = 64 * limits::mebibyte;

    /// `label` tells this session's files from those of others.
    SessionRecording(EpisodeHeader identity, Secrets secrets, const QString &folder, const QString &label);
    /// Saves the turns that are still queued.
    ~SessionRecording();

    /// The observer for WatchableSession::observe(). Returns false once the recording has ended.
    bool add(SessionSnapshot snapshot);
    /// Saves the queued turns.
    void flush();
    void stop(std::optional<Error> reason = {});

    bool hasEnded() const;
    /// Why the recording ended by itself, if it did.
    std::optional<Error> ending() const;
    qint64 episodeCount() const { return m_episodeCount; }

private:
    mutable std::mutex m_mutex;
    std::deque<SessionSnapshot> m_waiting;
    qint64 m_waitingBytes = 0;
    qint64 m_firstEpisode = -1;
    bool m_hasEnded = false;
    std::optional<Error> m_ending;

    std::mutex m_writing;
    SnapshotWriter m_writer;
    std::atomic<qint64> m_episodeCount = 0;
};

} // namespace es
