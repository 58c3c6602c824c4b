#pragma once

#include "declarations.h"
#include "player.h"
#include "reportbuilder.h"
#include "survey.h"

#include "core/policy/actionmaker.h"

namespace es {

/// The input of the checks that play episodes, and what they have seen so far.
struct Evidence
{
    enum class Order { SampledFirst, TestsFirst };

    /// Returns `runs` and `tests` together. The order decides which of two equal examples a finding shows.
    std::vector<const Run *> allRuns(Order order = Order::SampledFirst) const;
    const Run &longestSampled() const;
    /// The longest test episode, or else the longest sampled one.
    const Run &example() const;
    /// True after a cancel, when the time or the paid episodes are used up, or when the server is lost.
    bool isOutOfTime() const
    {
        return deadline.hasExpired() || player.isOutOfEpisodes() || player.loss()
               || player.env().stop().stop_requested();
    }
    /// Whether a step calls a model that judges it, or runs on someone else's server.
    bool costsMoney() const { return declared.isJudged || request.target.isShared(); }
    /// The reset arguments for the episode with this index.
    Json resetFor(std::uint64_t episode) const;
    /// The landmark's `file:line`, or else `path`, which locates the value in a reply.
    QString placeOf(Survey::Landmark landmark, const QString &path = {}) const;

    /// Adds sampled actions to `run`, which must be the episode that `session` is in.
    void playOn(PlayedSession &session, Run &run, int steps, ActionMaker::Style style);
    /// Minimises `script` by removing actions while `shows` stays true. `shows` may also shorten the script.
    Script shrunk(Script script, const std::function<bool(Script &)> &shows, int mostTries = 150) const;

    SharedEpisode episodeOf(const Run &run) const;
    /// The episode up to `faulty`. That turn is marked so that, as a test, it fails while the fault remains.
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
    /// The tasks that episodes are spread over, in the order in which they are played.
    TaskRefs tasks = {};
    /// Why the tasks that the environment lists cannot be played.
    std::optional<Error> taskError = {};
    /// The path at which the launcher shows what the environment holds. Empty if there is no launcher.
    QString auditRoute = {};

    /// Why no later stage can run. Empty while they can.
    QString obstacle = {};
    /// The session that lists the tools and takes the first steps.
    std::optional<PlayedSession> firstSession = {};
    std::vector<ActionMaker::Tool> tools = {};
    std::optional<ActionMaker> actions = {};
    /// The sampled episodes. The first is also the first that the process played.
    std::vector<Run> runs = {};
    /// The test episodes as they play now.
    std::vector<Run> tests = {};
    /// The calls that worked when each tool was tried.
    std::vector<Json> toolCalls = {};
    /// Some of the references that the audit has played.
    std::vector<Run> references = {};
    /// The server's memory use, sampled at even intervals of steps.
    std::vector<qint64> memory = {};
    QDeadlineTimer deadline = QDeadlineTimer::Forever;
};

} // namespace es
