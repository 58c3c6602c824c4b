#pragma once

#include "stepfailures.h"

#include <QDeadlineTimer>

namespace es {

/// Starts the environment, and starts it again after a crash or a hang. Sessions play through it.
class Player
{
public:
    using Copy = EnvUnderTest::Copy;

    struct Setup
    {
        /// Default environment variables for each copy. The user's own values take precedence.
        std::array<Variables, 2> variables;
        bool hasTracebacks = false;
        std::chrono::milliseconds stepTime;
        Json query = Json::object();
        Secrets secrets;
        /// Called when sessions can no longer be opened.
        std::function<void(const Error &)> lost = {};
    };

    Player(const EnvUnderTest &env, Setup setup);

    void launch(Copy copy);
    EnvUnderTestHost::Started awaitStart(Copy copy);

    /// Applies to the sessions that are opened from now on.
    void setPath(EnvUnderTestHost::Path path) { m_path = path; }

    const EnvUnderTest &env() const { return m_env; }
    StepFailureReader &failures() { return m_failures; }
    /// Known once a session has opened.
    const Description &description() const { return m_description; }
    /// The first exception that reading the state has raised.
    const std::optional<Problem> &stateProblem() const { return m_stateProblem; }
    /// The total size of all replies so far.
    qint64 bytesReceived() const { return m_bytes; }
    const std::optional<Error> &loss() const { return m_loss; }
    /// How often the environment was restarted after a crash or hang.
    int restarts() const { return m_restarts; }
    const Json &query() const { return m_setup.query; }
    std::chrono::milliseconds stepTime() const { return m_setup.stepTime; }
    void setStepTime(std::chrono::milliseconds time) { m_setup.stepTime = time; }

    /// Limits how many more episodes may begin, or adds to that limit. Beyond it a reset is not sent.
    void allowEpisodes(qint64 more);
    void liftEpisodeLimit() { m_episodesLeft.reset(); }
    /// Whether the limit has kept an episode from beginning.
    bool isOutOfEpisodes() const { return m_episodesLeft.value_or(0) < 0; }

    /// Sends the reset on all `sessions` before any has answered. Returns the runs of those that answered.
    std::vector<Run> resetTogether(const std::vector<int> &sessions, const Json &reset);

    /// Plays the script on a new session.
    Run play(const Script &script, Copy copy = Copy::Main);

private:
    friend class PlayedSession;

    struct CopyState
    {
        bool isBroken = false;
        /// The first reset gets a longer timeout, since it often loads a model.
        int turnsTaken = 0;
    };

    const EnvUnderTest &m_env;
    Setup m_setup;
    StepFailureReader m_failures;
    Description m_description;
    EnvUnderTestHost::Path m_path = EnvUnderTestHost::Path::AsShipped;
    std::array<CopyState, 2> m_copies;
    std::optional<Problem> m_stateProblem;
    std::optional<Error> m_loss;
    qint64 m_bytes = 0;
    int m_restarts = 0;
    std::optional<qint64> m_episodesLeft;
};

/// One session, which is opened by its first reset, and again by a later one if it was lost.
class PlayedSession
{
public:
    explicit PlayedSession(Player &player, Player::Copy copy = Player::Copy::Main)
        : m_player(player), m_copy(copy)
    {
    }
    ~PlayedSession() { close(); }
    Q_DISABLE_COPY_MOVE(PlayedSession)

    Result<> open();
    void close();
    int id() const { return m_id; }
    /// Stops reading the state after each step, for callers that do not need it.
    void skipStates() { m_readsStates = false; }
    /// Marks the session as one that the server may refuse for lack of room.
    void markAsExtra() { m_isExtra = true; }

    /// The run has a failure if the reset fails.
    Run begin(const Json &reset);
    /// Takes a step, and returns false after a fault. A refused action is added to the script only.
    bool advance(Run &run, const Json &action);
    /// Plays the script, stopping early if the episode ends.
    Run play(const Script &script);
    /// Sends a single request, without reading the state afterwards.
    tl::expected<Turn, StepFailure> take(const Request &request, qint64 step);

private:
    tl::expected<Turn, StepFailure> takeWithState(const Request &request, qint64 step);

    Player &m_player;
    const Player::Copy m_copy;
    int m_id = 0;
    bool m_readsStates = true;
    bool m_isExtra = false;
};

} // namespace es
