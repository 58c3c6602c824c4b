#include "core/check/playchecks.h"

#include "core/base/text.h"

namespace es {
namespace {

Run runOf(const Episode &episode)
{
    Run run;
    for (int index = 0; index < episode.turnCount(); ++index)
        run.turns.push_back(episode.turn(index));
    if (!run.turns.empty())
        run.script.reset = run.turns.front().input;
    run.script = run.upTo(run.stepCount());
    return run;
}

} // namespace

void checkBadAction(Evidence &evidence)
{
    ReportBuilder &builder = evidence.builder;
    const std::optional<Json> bad = evidence.actions->forbidden();
    if (!bad)
        return builder.skip({Check::BadAction}, "The schema allows any action.");
    if (!builder.wants(Check::BadAction))
        return;
    const Run &sample = evidence.example();
    PlayedSession session(evidence.player);
    Run run = session.begin(sample.script.reset);
    if (run.failure)
        return builder.skip({Check::BadAction}, run.failure->problem.error.message);
    const auto answer = session.take({Request::Kind::Step, *bad}, 1);
    const bool usesTools = evidence.player.description().usesTools();
    const bool isRefused =
        answer ? usesTools && !member(answer->observation(), "error").is_null()
               : answer.error().kind == StepFailure::Kind::Refusal || (usesTools && session.id() != 0);
    Finding found{answer ? Problem() : answer.error().problem};
    const QString said = found.error.message;
    if (!isRefused && found.error.place.isEmpty())
        found.error.place = evidence.survey.find(Survey::Landmark::Validator);
    if (!isRefused) {
        found.error.message = answer ? QString("An action that its schema forbids is accepted.")
                                     : "An action that its schema forbids is not refused, but fails. " + said;
        found.error.hint =
            "Validate each action against the type that the schema is made from. A validator that "
            "raises should raise PydanticCustomError, which the server can send.";
    } else if (sample.stepCount() > 0 && !session.advance(run, sample.turns[1].input)
               && run.failure->kind != StepFailure::Kind::Full) {
        found = {run.failure->problem};
        found.error.message = "After a refused action, a good one fails. " + found.error.message;
        found.error.hint = "Leave the session and its episode as they were when an action is refused.";
    } else {
        return builder.pass(Check::BadAction);
    }
    if (found.error.place.isEmpty())
        found.error.place = evidence.placeOf(Survey::Landmark::Step, "step");
    found.episode = evidence.episodeUpTo(run, answer ? *answer : answer.error().turn, found.error.message);
    builder.fail(Check::BadAction, found);
}

void checkTestEpisodes(Evidence &evidence)
{
    ReportBuilder &builder = evidence.builder;
    const CheckResult *result = builder.report().resultOf(Check::TestEpisodes);
    if (!result || result->status != CheckResult::Status::Waiting)
        return;
    const std::vector<TestEpisode> tests =
        testEpisodesOf(evidence.project->folder, {true, evidence.project->ignoredAfterEdit()});
    if (tests.empty())
        return builder.skip({Check::TestEpisodes},
                            "The project has no test episodes. Play an episode, and choose Save as test.");
    PlayedSession session(evidence.player);
    // This waits until the server has room.
    if (const Run first = session.begin(evidence.resetFor(0)); session.id() == 0)
        return builder.skip({Check::TestEpisodes}, first.failure ? first.failure->problem.error.message
                                                                 : QString("The session was lost."));
    const EpisodeHeader header{builder.report().target, builder.report().name, evidence.player.description()};
    const auto results = evidence.player.env().ask<std::vector<TestResult>>(
        [id = session.id(), header, tests](EnvUnderTestHost &host, auto done) {
            host.start(host.replayTests(id, header, tests), done);
        });
    int passed = 0;
    for (const TestResult &test : results.value_or(std::vector<TestResult>())) {
        if (test.replayed)
            evidence.tests.push_back(runOf(*test.replayed));
        if (test.outcome) {
            if (!hasMember(*test.stored->turnWithoutState(test.stored->stepCount()).result, faultMember))
                evidence.tests.back().testPath = test.path;
            ++passed;
            continue;
        }
        Finding found = finding(test.outcome.error().message,
                                test.canBeAccepted ? "If the change is meant, accept it: envctl test --accept"
                                                   : "Fix the environment, or delete the episode.",
                                test.path);
        found.isWarning = test.lacksSecret;
        if (found.isWarning)
            found.error.hint =
                "Give it with --secret, in its ENVSTUDIO_SECRET_ variable, or in the run settings.";
        found.canBeAccepted = test.canBeAccepted;
        found.episode = test.stored;
        found.otherEpisode = test.replayed;
        builder.fail(Check::TestEpisodes, found);
    }
    if (results)
        builder.pass(Check::TestEpisodes, counted(passed, "episode") + '.');
}

void checkSecondSession(Evidence &evidence)
{
    ReportBuilder &builder = evidence.builder;
    if (!builder.wants(Check::Sessions) && !builder.wants(Check::SessionIsolation))
        return;
    PlayedSession first(evidence.player);
    PlayedSession second(evidence.player);
    second.markAsExtra();
    std::optional<StepFailure> failure = first.begin(evidence.resetFor(0)).failure;
    if (failure)
        return builder.skip({Check::Sessions, Check::SessionIsolation}, failure->problem.error.message);
    failure = second.begin(evidence.resetFor(0)).failure;
    if (!failure)
        return builder.pass(Check::Sessions);
    if (failure->kind == StepFailure::Kind::Full) {
        const QString limit = evidence.survey.find(R"(^[^#\n]*max_concurrent_envs\s*=\s*1\b)");
        builder.warn(
            Check::Sessions,
            finding("The server allows only one session, so parallel rollouts will fail.",
                    "If sessions share nothing, raise max_concurrent_envs in create_app(). That needs "
                    "SUPPORTS_CONCURRENT_SESSIONS = True in the environment's class.",
                    limit.isEmpty() ? evidence.placeOf(Survey::Landmark::App, "/ws") : limit));
    } else if (failure->isFault()) {
        Finding found{failure->problem};
        found.error.message =
            "A second session cannot be reset while the first is open. " + found.error.message;
        found.error.hint = "Give each session files, ports and objects of its own.";
        builder.fail(Check::SessionIsolation, found);
    }
    builder.skip({Check::Sessions, Check::SessionIsolation}, "No second session can be played.");
}

} // namespace es
