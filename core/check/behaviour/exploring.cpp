#include "core/check/playchecks.h"

#include "core/base/durations.h"
#include "core/base/platform.h"
#include "core/base/text.h"

namespace es {
namespace {

using Style = ActionMaker::Style;

bool hasHung(const Evidence &evidence)
{
    return std::ranges::any_of(evidence.runs, [](const Run &run) {
        return run.failure && run.failure->kind == StepFailure::Kind::Hang;
    });
}

Run shrunkFailure(const Evidence &evidence, Run run)
{
    constexpr int restartsForAHang = 2;
    constexpr int restartsForACrash = 6;
    const StepFailure original = *run.failure;
    Player &player = evidence.player;
    const std::chrono::milliseconds stepTime = player.stepTime();
    const bool isHang = original.kind == StepFailure::Kind::Hang;
    const int lastRestart = player.restarts() + (isHang ? restartsForAHang : restartsForACrash);
    if (isHang)
        player.setStepTime(std::min(stepTime, std::max(stepTime / 5, std::chrono::milliseconds(1000))));
    evidence.shrunk(run.script, [&](Script &script) {
        if (player.restarts() >= lastRestart)
            return false;
        Run again = player.play(script);
        if (!again.failure || again.failure->signature() != original.signature())
            return false;
        script = again.script;
        run = std::move(again);
        return true;
    });
    player.setStepTime(stepTime);
    if (isHang)
        run.failure->problem.error.message = original.problem.error.message;
    return run;
}

Finding findingOfFailure(const Evidence &evidence, const Run &run)
{
    const StepFailure &failure = *run.failure;
    const bool isReset = failure.turn.step == 0;
    Finding found{failure.problem};
    Error &error = found.error;
    const QString cause = QString(error.message).remove(QRegularExpression(R"(\AThe environment failed: )"));
    error.message =
        compose("%1 %2. %3", isReset ? QString("The reset") : compose("Step %1", failure.turn.step),
                failure.kind == StepFailure::Kind::Hang ? "hangs" : "fails", shortened(cause, 400));
    error.hint =
        failure.kind == StepFailure::Kind::Hang
            ? "Look for an endless loop, or a wait with no timeout. If it is only slow, raise --timeout, or "
              "envstudio.checks.timeout in the manifest."
        : isReset
            ? "If the reset needs arguments, give them with --reset, or save a test episode that has them."
            : "A policy can choose this action. If it is not meant to be taken, forbid it in the action's "
              "type, or answer it with an observation that says so.";
    if (error.message.contains("Unable to serialize unknown type") && error.message.contains("Error'>")) {
        error.message = compose("Step %1 ends the session: a validator raises an exception that OpenEnv "
                                "cannot send as a refusal.",
                                failure.turn.step);
        error.hint = "Raise pydantic_core.PydanticCustomError there, instead of ValueError.";
        error.place = evidence.survey.find(Survey::Landmark::Validator);
    }
    if (error.place.isEmpty())
        error.place = evidence.placeOf(isReset ? Survey::Landmark::Reset : Survey::Landmark::Step,
                                       isReset ? "reset" : "step");
    found.episode = evidence.episodeUpTo(run, failure.turn, error.message);
    return found;
}

/// Such an error may be a fair answer to the call, as when a tool opens a file that the agent has named.
void warnOfUnforeseenErrors(Evidence &evidence, std::size_t most)
{
    QSet<QString> places;
    for (const Run &run : evidence.runs) {
        for (const Turn &turn : run.turns) {
            const std::optional<Problem> problem = evidence.player.failures().unforeseenErrorIn(turn);
            if (!problem || places.contains(problem->error.place)
                || std::cmp_greater_equal(places.size(), most))
                continue;
            places.insert(problem->error.place);
            Finding found{*problem};
            found.error.message =
                compose("Step %1: the tool %2 raised %3", turn.step, textOf(member(turn.input, "tool_name")),
                        shortened(problem->error.message, 300));
            found.error.hint =
                "The model gets this as the tool's result. If the call is to blame, catch it and "
                "raise a ValueError that tells the model what to change.";
            found.episode = evidence.episodeUpTo(run, turn, found.error.message);
            evidence.builder.warn(Check::Exceptions, found);
        }
    }
}

/// Every fourth episode begins as a test episode does, since random play rarely gets far into a task.
Script startOfEpisode(const Evidence &evidence, std::size_t episode)
{
    constexpr std::size_t every = 4;
    if (evidence.tests.empty() || episode % every != every - 1)
        return {evidence.resetFor(episode)};
    const std::size_t turn = episode / every;
    const Run &test = evidence.tests[turn % evidence.tests.size()];
    const auto steps = static_cast<std::size_t>(std::max(1, test.stepCount()));
    return test.upTo(static_cast<qint64>(steps - 1 - turn / evidence.tests.size() % steps));
}

} // namespace

void checkFirstSteps(Evidence &evidence)
{
    constexpr int episodes = 12;
    constexpr int steps = 8;
    constexpr int mostRestarts = 2;
    ReportBuilder &builder = evidence.builder;
    PlayedSession &session = *evidence.firstSession;
    const auto giveUp = [&](const QString &reason) { evidence.obstacle = reason; };
    const auto failToPlay = [&](const QString &cause, const QString &fix, Survey::Landmark landmark) {
        builder.fail(Check::Step, finding(cause, fix, evidence.placeOf(landmark, builder.report().target)));
        giveUp("The environment could not be played.");
    };
    const QString saveOne = "Save an episode that plays as a test, and Check starts from that.";
    for (int episode = 0;
         episode < episodes && !hasHung(evidence) && evidence.player.restarts() < mostRestarts; ++episode) {
        Run &run = evidence.runs.emplace_back(session.begin(evidence.resetFor(episode)));
        evidence.playOn(session, run, steps, episode % 3 == 2 ? Style::Edgy : Style::Legal);
        if (run.stepCount() > 0)
            return builder.pass(Check::WebSocket);
        if (run.turns.empty() && run.failure->isFault() && episode > 0)
            break;
        if (run.failure && !run.failure->isFault()) {
            const QString said = run.failure->problem.error.message;
            if (run.failure->kind != StepFailure::Kind::Refusal)
                return evidence.player.loss()
                           ? giveUp(said)
                           : failToPlay(said, "Run the check again.", Survey::Landmark::App);
            return failToPlay("The reset is refused. " + said,
                              "Serve POST /reset. If it needs arguments, give them with --reset or --query.",
                              Survey::Landmark::Reset);
        }
    }
    const Run &last = evidence.runs.back();
    if (!last.turns.empty())
        builder.pass(Check::WebSocket);
    if (!evidence.actions->hasSchema() && !last.turns.empty()) {
        checkTestEpisodes(evidence);
        const QString reason = "The server publishes no schema for its action, so none can be made up.";
        return evidence.tests.empty()
                   ? failToPlay(reason, "Give the action a Pydantic type. " + saveOne, Survey::Landmark::Step)
                   : giveUp(reason);
    }
    // The test episodes show whether the environment can step at all.
    session.close();
    checkTestEpisodes(evidence);
    if (std::ranges::any_of(evidence.tests, [](const Run &run) { return run.stepCount() > 0; }))
        return;
    if (!last.failure) {
        return last.hasEnded() ? failToPlay("The episode is over after its reset.",
                                            "Let the reset give done as false.", Survey::Landmark::Reset)
                               : failToPlay("No action that could be made up was accepted.", saveOne,
                                            Survey::Landmark::Step);
    }
    builder.fail(Check::Step, findingOfFailure(evidence, last));
    giveUp(last.turns.empty() ? "The environment cannot be reset." : "No step succeeds.");
}

void explore(Evidence &evidence)
{
    constexpr int longestEpisode = 250;
    constexpr int stepsInAPart = 25;
    constexpr int partsInASample = 4;
    constexpr int longestWildEpisode = 50;
    constexpr int mostFaults = 100;
    constexpr qint64 mostBytes = 64 * limits::mebibyte;
    constexpr std::array styles{Style::Legal, Style::Edgy, Style::Plain, Style::Legal, Style::Edgy};
    // The checks that follow need time too.
    const QDeadlineTimer all = evidence.deadline;
    evidence.deadline = QDeadlineTimer(all.remainingTime() / 3);
    const qint64 bytesBefore = evidence.player.bytesReceived();
    const auto mayGoOn = [&] {
        return !evidence.isOutOfTime() && evidence.player.bytesReceived() - bytesBefore < mostBytes
               && !hasHung(evidence);
    };

    PlayedSession session(evidence.player);
    int steps = 0;
    int faults = 0;
    const auto playEpisode = [&](int most, Style style) {
        Run &run = evidence.runs.emplace_back(session.play(startOfEpisode(evidence, evidence.runs.size())));
        for (std::size_t before = SIZE_MAX;
             before != run.script.actions.size() && std::ssize(run.script.actions) < most && mayGoOn();) {
            before = run.script.actions.size();
            evidence.playOn(session, run, std::min(stepsInAPart, most - static_cast<int>(before)), style);
            steps += static_cast<int>(run.script.actions.size() - before);
            if (steps >= std::ssize(evidence.memory) * stepsInAPart * partsInASample)
                evidence.memory.push_back(platform::memoryOfProcessTree(
                    evidence.player.awaitStart(EnvUnderTest::Copy::Main).processId));
        }
        steps += run.script.actions.empty() ? 1 : 0;
        faults += run.failure ? 1 : 0;
    };
    const int budget = evidence.request.steps;
    for (std::size_t episode = 0; steps < budget && faults < mostFaults && mayGoOn(); ++episode) {
        const Style style = styles[episode % styles.size()];
        playEpisode(std::min(style == Style::Legal ? longestEpisode : longestWildEpisode, budget - steps),
                    style);
    }
    // The environment's step limit may just be a high one.
    if (std::ranges::none_of(evidence.runs, &Run::hasEnded) && mayGoOn())
        playEpisode(budget, Style::Legal);
    evidence.deadline = all;
}

void playUsualSeeds(Evidence &evidence)
{
    constexpr int steps = 3;
    if (hasMember(evidence.reset, "seed") || !evidence.player.description().takesSeed())
        return;
    PlayedSession session(evidence.player);
    // The last is played again first.
    for (const int seed : {std::numeric_limits<int>::max(), 1234, 42, 0}) {
        if (hasHung(evidence) || evidence.player.loss())
            return;
        Json reset = evidence.reset;
        reset["seed"] = seed;
        evidence.playOn(session, evidence.runs.emplace_back(session.begin(reset)), steps, Style::Legal);
    }
}

void checkStepFailures(Evidence &evidence)
{
    constexpr std::size_t mostFindings = 5;
    std::vector<std::pair<QString, const Run *>> shortest;
    int steps = 0;
    for (const Run &run : evidence.runs) {
        steps += run.stepCount();
        if (!run.failure || !run.failure->isFault())
            continue;
        const auto known =
            std::ranges::find(shortest, run.failure->signature(), &decltype(shortest)::value_type::first);
        // A hang belongs to another check, which would pass if the limit left the hang out.
        const bool hasRoom = shortest.size() < mostFindings || run.failure->kind == StepFailure::Kind::Hang;
        if (known == shortest.end() && hasRoom)
            shortest.emplace_back(run.failure->signature(), &run);
        else if (known != shortest.end() && run.script.actions.size() < known->second->script.actions.size())
            known->second = &run;
    }
    for (const auto &[signature, run] : shortest) {
        const Check check = !evidence.isSemantic                            ? Check::Step
                            : run->failure->kind == StepFailure::Kind::Hang ? Check::Hangs
                                                                            : Check::Exceptions;
        if (evidence.builder.wants(check))
            evidence.builder.fail(check, findingOfFailure(evidence, shrunkFailure(evidence, *run)));
    }
    warnOfUnforeseenErrors(evidence, mostFindings);
    evidence.builder.pass(Check::Step);
    const QString basis =
        compose("%1 in %2.", counted(steps, "sampled step"), counted(std::ssize(evidence.runs), "episode"));
    evidence.builder.pass(Check::Exceptions, basis);
    if (evidence.player.stepTime().count() == 0)
        evidence.builder.skip({Check::Hangs}, "A step may take any time.");
    evidence.builder.pass(Check::Hangs,
                          compose("Each step took under %1 s.", toSeconds(evidence.player.stepTime())));
}

} // namespace es
