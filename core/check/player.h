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
        /// For each copy, unless the user sets them.
        std::array<Variables, 2> variables;
        bool hasTracebacks = false;
        std::chrono::milliseconds stepTime;
        Json query = Json::object();
        Secrets secrets;
        /// Called when no session can be had any longer.
        std::function<void(const Error &)> lost = {};
    };

    Player(const EnvUnderTest &env, Setup setup);

    void launch(Copy copy);
    EnvUnderTestHost::Started awaitStart(Copy copy);

    const EnvUnderTest &env() const { return m_env; }
    StepFailureReader &failures() { return m_failures; }
    /// Known once a session has opened.
    const Description &description() const { return m_description; }
    /// The first exception that reading the state has raised.
    const std::optional<Problem> &stateProblem() const { return m_stateProblem; }
    /// Of all replies so far.
    qint64 bytesReceived() const { return m_bytes; }
    const std::optional<Error> &loss() const { return m_loss; }
    /// After crashes and hangs.
    int restarts() const { return m_restarts; }
    std::chrono::milliseconds stepTime() const { return m_setup.stepTime; }
    void setStepTime(std::chrono::milliseconds time) { m_setup.stepTime = time; }

    /// Sends the reset on all of those sessions before any has answered. Gives the runs of those that did.
    std::vector<Run> resetTogether(const std::vector<int> &sessions, const Json &reset);

    /// On a session of its own.
    Run play(const Script &script, Copy copy = Copy::Main);

private:
    friend class PlayedSession;

    struct CopyState
    {
        bool isBroken = false;
        /// Models are often loaded by the first reset or step.
        int turnsTaken = 0;
    };

    const EnvUnderTest &m_env;
    Setup m_setup;
    StepFailureReader m_failures;
    Description m_description;
    std::array<CopyState, 2> m_copies;
    std::optional<Problem> m_stateProblem;
    std::optional<Error> m_loss;
    qint64 m_bytes = 0;
    int m_restarts = 0;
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
    /// For steps whose state nobody will look at.
    void skipStates() { m_readsStates = false; }
    /// The server need not have room for it.
    void markAsExtra() { m_isExtra = true; }

    /// The run has a failure if the reset fails.
    Run begin(const Json &reset);
    /// False after a fault. A refused action only joins the script.
    bool advance(Run &run, const Json &action);
    /// Up to the episode's end.
    Run play(const Script &script);
    /// A single request, with no state after it.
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
