#include "shipjob.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

// The part of ShipJob that plays what was built: its container here, and then the live Space.

namespace es {

Task<> ShipJob::playContainer()
{
    TargetSpec container{.target = {Target::Kind::Docker, m_imageId}, .secrets = m_choices.secrets};
    RunOptions &options = container.options;
    options.containerPort = m_plan->port;
    options.variables = m_plan->project.variables;
    options.variables.insert(m_choices.variables);
    if (m_plan->isForSpace()) {
        const SpacePlan &space = m_spaces.front();
        options.containerUser = "1000";
        options.variables = space.resulting.variables;
        options.variables.insert(space.resulting.secrets);
        options.variables.insert(
            {{"SPACE_ID", space.id}, {"SPACE_HOST", usualSubdomain(space.id) + ".hf.space"}});
    }
    report("starting the container");
    ES_AWAIT(Result<> outcome, playTrial(container, m_episodes));
    if (outcome)
        ES_RETURN(nameImage());

    Error &error = outcome.error();
    if (error.code == ErrorCode::Mismatch)
        error.hint =
            "If the rules were meant to change, play again, or accept the test episodes with \"envctl test "
            "--accept\". Otherwise check the variables, and what the Dockerfile copies and runs.";
    else if (m_plan->isForSpace())
        error.hint += compose(
            " It ran as the Space would: as user 1000, and reached on port %1 (--app-port sets another).",
            m_plan->port);
    error.message.replace(m_imageId, m_plan->candidateImage());
    error.hint +=
        compose(" The image is kept as %1, and %2 is as it was.", m_plan->candidateImage(), m_plan->image);
    co_return outcome;
}

Task<> ShipJob::playSpaces()
{
    const std::vector<TestEpisode> first(m_episodes.begin(),
                                         m_episodes.begin() + (m_episodes.empty() ? 0 : 1));
    for (const SpaceUpdate &update : m_updates) {
        const TargetSpec space{.target = {Target::Kind::Space, update.plan().id},
                               .options = {.hub = m_request.hub},
                               .secrets = m_choices.secrets};
        ES_AWAIT(const Result<> outcome, playTrial(space, first));
        if (outcome)
            continue;
        if (outcome.error().code != ErrorCode::Mismatch || m_request.verify)
            co_return outcome;
        say(outcome.error().summary());
        report("it plays, with other results");
    }
    co_return {};
}

Task<> ShipJob::playTrial(TargetSpec spec, std::vector<TestEpisode> episodes)
{
    RunningTarget target(std::move(spec));
    connect(&target, &RunningTarget::logged, this, &ShipJob::say);
    m_shipped.episode = m_episodes.empty() ? nullptr : m_episodes.front().episode;
    const auto replay = [&](const std::stop_token &stop) {
        return untilStopped(stop, replayOn(&target, episodes));
    };
    ES_TRY(target.use(RunPurpose::Scoring, stopToken(), replay));
    report(episodes.empty() ? QString("it resets; there is no episode to replay")
                            : compose("%1 of %1 match", episodes.size()));
    co_return {};
}

Task<> ShipJob::replayOn(RunningTarget *target, std::vector<TestEpisode> episodes)
{
    const Owned<EnvClient> client = target->createClient(nullptr);
    ES_TRY_VALUE(const EpisodeHeader header, target->openSession(client.get()));
    m_shipped.description = header.description;
    if (episodes.empty()) {
        say("There is no episode to replay, so it is only asked for a reset.");
        ES_TRY(client->ask({Request::Kind::Reset}));
    }
    qint64 replayed = 0;
    const qint64 count = std::ssize(episodes);
    const auto judge = [&](const TestEpisode &test, const TestResult &result) {
        if (!result.outcome)
            return result.outcome;
        say(compose("%1 gave the same results, over %2.", test.name,
                    counted(test.episode->stepCount(), "step")));
        ++replayed;
        report(compose("%1 of %2 replayed", replayed, count),
               static_cast<double>(replayed) / static_cast<double>(count));
        return Result<>();
    };
    ES_RETURN(replayTestEpisodes(client.get(), header, target->secrets(), episodes, judge));
}

} // namespace es
