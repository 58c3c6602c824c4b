#pragma once

#include "episode.h"
#include "secrets.h"

#include "core/server/session.h"

#include <deque>

namespace es {

/// Turns what is seen of someone else's session into episodes.
class SnapshotWriter
{
public:
    /// `begun` gets each new episode before its first turn.
    SnapshotWriter(EpisodeHeader identity, std::function<void(Episode &, qint64 number)> begun);

    Turn write(const SessionSnapshot &snapshot);
    /// The one that got the last turn.
    const SharedEpisode &episode() const { return m_episode; }
    /// The next turn begins a new one.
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
    SessionRecording(EpisodeHeader identity, const QString &folder, const QString &label);
    /// Saves what still waits.
    ~SessionRecording();

    /// For Session::observe(). False once the recording has ended.
    bool add(SessionSnapshot snapshot);
    /// Saves what waits.
    void flush();
    void stop(std::optional<Error> reason = {});

    bool hasEnded() const;
    /// Why it ended by itself.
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
