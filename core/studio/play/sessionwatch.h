#pragma once

#include "timeline.h"

#include "core/base/delay.h"
#include "core/episode/snapshotwriter.h"
#include "core/server/server.h"

#include <QPointer>

namespace es {

/// The sessions that other programs hold on the embedded server: listed, watched on the timeline, or
/// recorded.
class SessionWatch : public QObject
{
    Q_OBJECT

public:
    struct Row
    {
        bool isRecording() const { return recorded && !isEnding; }

        std::string id;
        /// A short name for display.
        QString name;
        qint64 episodes = 0;
        qint64 step = 0;
        double total = 0.0;
        bool isWatched = false;
        /// How many episodes have been saved, while it is being recorded.
        std::optional<qint64> recorded = {};
        /// How the session's last recording ended.
        QString outcome = {};
        bool isRecordedWithAll = false;
        /// The recording has been stopped, and ends with the episode.
        bool isEnding = false;
    };

    SessionWatch(Timeline &timeline, QString episodeFolder);
    ~SessionWatch() override;

    /// `server` may be null. `identity` describes what it serves, and `secrets` are those that it was given.
    void setServer(const Server *server, EpisodeHeader identity, Secrets secrets);
    bool hasServer() const { return !m_server.isNull(); }
    /// The current sessions, sorted by name.
    std::vector<Row> rows() const;

    /// Shows the session's latest turn some 30 times a second, until the timeline shows something else. The
    /// session is never made to wait for the screen: turns in between are skipped.
    void watch(const std::string &id);
    /// Empty if no session is watched.
    QString watchedName() const;
    bool hasWatchedEnded() const { return m_watched && !find(m_watched->session->id()); }

    /// After a stop, the episode that has begun is still saved whole.
    void setRecording(const std::string &id, bool records);
    /// Records the open sessions, and each later one from its first turn, as a trainer that opens a session
    /// for each rollout needs. After a stop or at the limit, the episodes that have begun are still saved
    /// whole.
    void setRecordingAll(bool records);
    /// How many episodes have begun, while all sessions are being recorded.
    std::optional<qint64> recordedOfAll() const;
    bool hasAllReachedLimit() const { return m_budgetOfAll->episodes() == RecordingBudget::mostEpisodes; }

signals:
    /// What is watched or recorded has changed. The figures in rows() change without notice.
    void changed();
    /// `message` says why the recording ended, and how many episodes were saved.
    void recordingEnded(const QString &message);

private:
    struct Watched
    {
        SharedSession session;
        SnapshotWriter writer;
        std::int64_t seenTurns = 0;
    };

    struct Recording
    {
        std::shared_ptr<SessionRecording> writer;
        bool isOfAll = false;
    };

    using MakeRecording = std::function<Recording(const std::string &id)>;

    SharedSession find(const std::string &id) const;
    void look();
    void showSnapshot(const std::shared_ptr<Watched> &watched, SessionSnapshot snapshot,
                      std::chrono::nanoseconds cost);
    /// The function may be called on any thread.
    MakeRecording recordingMaker(bool isOfAll) const;
    void record(const std::string &id, bool isOfAll);
    void recordNewSessions();
    void addRecording(const std::string &id, const Recording &recording);
    void saveRecordings();
    void noteEnd(const std::string &id, const Recording &recording);
    void endRecordings();

    Timeline &m_timeline;
    const QString m_episodeFolder;
    QPointer<const Server> m_server;
    EpisodeHeader m_identity;
    Secrets m_secrets;
    Mailbox m_mailbox{this};

    std::shared_ptr<Watched> m_watched;
    Delay m_nextLook{this, &SessionWatch::look};

    std::map<std::string, Recording> m_recordings;
    bool m_isRecordingAll = false;
    /// It outlasts a stop, so that a new start takes over the recordings that are still in an episode.
    std::shared_ptr<RecordingBudget> m_budgetOfAll = std::make_shared<RecordingBudget>();
    std::map<std::string, QString> m_outcomes;
    Delay m_nextSave{this, &SessionWatch::saveRecordings};
};

} // namespace es
