#pragma once

#include "declarations.h"
#include "player.h"
#include "reportbuilder.h"
#include "survey.h"

#include "core/policy/actionmaker.h"

namespace es {

/// What the checks that play have to work with, and what they have seen so far.
struct Evidence
{
    enum class Order { SampledFirst, TestsFirst };

    /// `runs` and `tests`. The order decides which of two equal examples a finding shows.
    std::vector<const Run *> allRuns(Order order = Order::SampledFirst) const;
    const Run &longestSampled() const;
    /// The longest kept episode, or else the longest sampled one.
    const Run &example() const;
    /// Cancelled, past the semantic level's time, or without a server.
    bool isOutOfTime() const
    {
        return deadline.hasExpired() || player.loss() || player.env().stop().stop_requested();
    }
    /// The arguments for the reset of that episode of the run.
    Json resetFor(std::uint64_t episode) const;
    /// The landmark's line, or else where the value is in a reply.
    QString placeOf(Survey::Landmark landmark, const QString &path = {}) const;

    /// Adds sampled actions to `run`, which must be the episode that `session` is in.
    void playOn(PlayedSession &session, Run &run, int steps, ActionMaker::Style style);
    /// Takes out actions for as long as `shows` holds for the rest, which it may cut shorter itself.
    Script shrunk(Script script, const std::function<bool(Script &)> &shows, int mostTries = 150) const;

    SharedEpisode episodeOf(const Run &run) const;
    /// Ends at `faulty`, which is marked so that it fails as a test for as long as it is repeated.
    SharedEpisode episodeUpTo(const Run &run, Turn faulty, const QString &cause) const;

    const CheckRequest &request;
    ReportBuilder &builder;
    Player &player;
    const std::optional<Project> &project;
    const Declarations &declared;
    const Survey &survey;
    Json reset = Json::object();
    QUrl url = {};
    bool isSemantic = false;

    /// Why no later stage can run. Empty while they can.
    QString obstacle = {};
    /// The session that lists the tools and takes the first steps.
    std::optional<PlayedSession> firstSession = {};
    std::vector<ActionMaker::Tool> tools = {};
    std::optional<ActionMaker> actions = {};
    /// Sampled. The first is also the first that the process has played.
    std::vector<Run> runs = {};
    /// The kept episodes as they play now.
    std::vector<Run> tests = {};
    /// The server's, at even intervals of steps.
    std::vector<qint64> memory = {};
    QDeadlineTimer deadline = QDeadlineTimer::Forever;
};

} // namespace es
