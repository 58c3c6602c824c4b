#pragma once

#include "timeline.h"

#include "core/base/delay.h"
#include "core/base/owned.h"
#include "core/episode/replay.h"
#include "core/tasks/taskref.h"

namespace es {

/// Playing by hand: the client, and the live episode, which is saved from its first step on.
class PlayModel : public QObject
{
    Q_OBJECT

public:
    enum class Status { Detached, Connecting, Live, Lost };

    struct Tool
    {
        QString name;
        QString description;
        SchemaDocument arguments;
    };

    /// An episode to play again up to a turn, before the user takes over.
    struct Resume
    {
        SharedEpisode episode;
        int lastTurn = 0;
        /// False for the automatic replay after a reload, which is saved only if the user plays on.
        bool isAskedFor = true;
        /// Set if a program may have chosen the actions.
        bool needsPrivateCopy = false;
    };

    PlayModel(Settings &settings, Timeline &timeline, QString episodeFolder);

    /// Opens `client`, and resumes an episode or starts one. `identity` needs no description.
    void attach(Owned<EnvClient> client, EpisodeHeader identity, std::shared_ptr<Secrets> secrets,
                std::optional<Resume> resume);
    /// Releases the client and forgets the episode.
    void detach();
    /// Releases the client, which frees its session on the server. The episode stays on screen.
    void hangUp();
    /// Releases the client while the environment restarts. The episode stays on screen.
    void suspend();
    /// Releases the client because the environment is gone. The episode stays on screen.
    void abandon(const Error &error);
    void setReplyTime(std::chrono::milliseconds time);

    /// Chooses a seed if none is given and the server takes one, so that the episode can be replayed.
    void reset(std::optional<std::uint64_t> seed, Json arguments = Json::object());
    /// Later resets that have the task's arguments are recorded as being of this task.
    void setTask(TaskRef task) { m_task = std::move(task); }
    /// Lets `work` use the client of a live session that is not busy. No step can follow until a reset.
    void lendClient(const std::function<Task<>(EnvClient *)> &work, const Callback<> &done);
    /// Actions wait their turn, so that no key press is lost. Those after the episode's end are dropped.
    /// `note` is as in Turn.
    void step(Json action, Json note = {});
    /// Parameters for a plain HTTP server, from the next request on.
    void setQuery(Json query) { m_query = std::move(query); }
    /// The query holds the real values of secrets, since it comes from a form.
    const Json &query() const { return m_query; }

    /// Needs a live session that is not busy.
    void branch(Resume resume);

    /// Paths that may differ in a replay, besides those in the preferences.
    void setIgnored(const QStringList &paths) { m_ignored = paths; }
    /// Makes the replayed episode the one that later saves are compared with.
    void acceptReplay();
    void stopReplay() { m_replayGoesOn = false; }
    /// The last turn of the replay that is under way.
    std::optional<int> replayGoal() const
    {
        return m_replay ? std::optional(m_replay->lastTurn) : std::nullopt;
    }
    struct DivergedReplay
    {
        Error error;
        SharedEpisode original;
        std::optional<Divergence> first = {};
    };
    /// Set if the live episode began as a replay that diverged from the original.
    const std::optional<DivergedReplay> &divergedReplay() const { return m_divergedReplay; }
    /// The number of steps replayed after a save. Set until the user plays on.
    std::optional<int> replayedSteps() const { return m_replayedSteps; }
    /// What was last played by hand, including steps that a later replay did not reach.
    std::optional<Resume> lastPlayed(bool isAskedFor) const;

    Status status() const { return m_status; }
    bool isOnShow() const { return m_timeline.episode() == m_episode; }
    /// Puts the live episode back on the timeline.
    void show() { m_timeline.show(m_episode, Timeline::Source::Live); }
    bool canStep() const;
    bool isBusy() const { return !m_waiting.empty() || m_replay || m_replaying.isRunning(); }
    /// Whether the turn in flight has taken long enough to tell the user about the wait.
    bool isWaitingLong() const { return !m_waiting.empty() && !m_slowTurn.isActive(); }
    /// Why the status is Lost.
    std::optional<Error> ending() const { return m_status == Status::Lost ? m_problem : std::nullopt; }
    struct FailedStep
    {
        /// The index of the turn that it was sent after.
        int afterTurn;
        Json action;
        QString cause;
    };
    /// The actions of the live episode that were refused or raised an error. Its file does not have them.
    const std::vector<FailedStep> &failedSteps() const { return m_failedSteps; }
    /// Why the last turn was refused, if it was of this kind.
    std::optional<Error> problemOf(Request::Kind kind) const;
    /// What was sent for that turn.
    const Request &refusedRequest() const { return m_refused; }

    const EpisodeHeader &identity() const { return m_identity; }
    const Description &description() const { return m_identity.description; }
    const SchemaDocument &actionSchema() const { return m_actionSchema; }
    const SchemaDocument &resetSchema() const { return m_resetSchema; }
    const SchemaDocument &querySchema() const { return m_querySchema; }
    const std::vector<Tool> &tools() const { return m_tools; }
    /// The tools as the environment listed them.
    const Json &toolList() const { return m_toolList; }
    Timeline &timeline() const { return m_timeline; }
    Secrets &secrets() { return *m_secrets; }

    /// Never null.
    const SharedEpisode &episode() const { return m_episode; }
    const Turn &lastTurn() const { return m_lastTurn; }
    const Json &resetArguments() const { return m_resetArguments; }
    /// resetArguments() without the seed. Always an object.
    Json unseededReset() const;
    /// unseededReset() without the arguments that select a task from the list.
    Json resetForAnyTask() const;
    /// The distinct actions sent to this target, the latest first, with placeholders for secrets.
    const std::deque<Json> &earlierActions() const { return m_earlierActions; }

signals:
    /// The description, schemas or tools are new.
    void described();
    /// Status, problems, canStep() or isBusy() may have changed.
    void statusChanged();
    /// The live episode has gained a turn or has been replaced.
    void played();
    /// Emitted before each turn played by hand, and before a replay.
    void turnBegan();
    void turnTaken(int step);
    /// A message was sent or received. Secrets have been removed from it.
    void wired(const es::WireMessage &message);

private:
    struct Waiting : Request
    {
        Json note = {};
    };

    void onOpened(const Result<Description> &description);
    void goLive(const Json &toolList);
    SharedEpisode newEpisode();
    void enqueue(Waiting request);
    void sendNext();
    void noteSlowTurn();
    void onPlayed(const Result<Turn> &turn);
    void onReplayed(const Result<> &outcome);
    void takeTurn(const Turn &turn);
    void publish(const Turn &latest);
    void release();

    Settings &m_settings;
    Timeline &m_timeline;
    const QString m_episodeFolder;

    Owned<EnvClient> m_client;
    std::shared_ptr<Recorder> m_recorder;
    std::shared_ptr<Secrets> m_secrets = std::make_shared<Secrets>();
    Status m_status = Status::Detached;
    std::optional<Error> m_problem;
    Request m_refused;
    EpisodeHeader m_identity;
    SchemaDocument m_actionSchema;
    SchemaDocument m_resetSchema;
    SchemaDocument m_querySchema;
    std::vector<Tool> m_tools;
    Json m_toolList;

    /// The queued requests. The front one is in flight.
    std::deque<Waiting> m_waiting;
    Delay m_slowTurn{this, &PlayModel::noteSlowTurn, std::chrono::milliseconds(300)};
    Json m_query = Json::object();
    std::deque<Json> m_earlierActions;

    SharedEpisode m_episode = m_timeline.episode();
    SharedEpisode m_playedByHand;
    Turn m_lastTurn;
    std::vector<FailedStep> m_failedSteps;
    /// The last step by hand, if it has raised. It is tried again after a save.
    std::optional<Waiting> m_raised;
    Json m_resetArguments;
    TaskRef m_task;

    std::optional<Resume> m_replay;
    QStringList m_ignored;
    bool m_replayGoesOn = true;
    QElapsedTimer m_sincePublished;
    std::optional<DivergedReplay> m_divergedReplay;
    std::optional<Divergence> m_divergence;
    std::optional<int> m_replayedSteps;
    TaskSlot m_replaying{this};
};

} // namespace es
