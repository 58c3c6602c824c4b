#include "playchecks.h"

#include "core/base/text.h"
#include "core/episode/library.h"

namespace es {
namespace {

const Json &stepCountIn(const Turn &turn)
{
    // Only a server written by hand can lack the first.
    for (const char *name :
         {"step_count", "steps_taken", "step_number", "step_num", "current_step", "steps", "step"}) {
        if (hasMember(*turn.state, name))
            return member(*turn.state, name);
    }
    return member(*turn.state, "step_count");
}

/// An environment need not count an action that it has turned down.
bool soundsLikeRejection(const Turn &turn)
{
    static const QRegularExpression words(
        R"(invalid|illegal|unknown|unrecogni|unsupported|not (found|allowed|valid)|"(\w+_)?error":\s*["{]\W?\w)",
        QRegularExpression::CaseInsensitiveOption);
    constexpr qsizetype searched = 20'000;
    return jsonText(*turn.result).left(searched).contains(words);
}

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

void checkAdvancing(Evidence &evidence)
{
    const Run *stuck = nullptr;
    std::size_t stuckAt = 0;
    bool hasAdvanced = false;
    for (const Run *run : evidence.allRuns(Evidence::Order::KeptFirst)) {
        for (std::size_t index = 1; index < run->turns.size(); ++index) {
            hasAdvanced = hasAdvanced || stepCountIn(run->turns[index]) > stepCountIn(run->turns[index - 1]);
            if (!hasAdvanced && (!stuck || index < stuckAt) && !soundsLikeRejection(run->turns[index]))
                std::tie(stuck, stuckAt) = std::pair(run, index);
        }
    }
    if (hasAdvanced)
        return;
    if (!stuck)
        return evidence.ledger.skip({Check::StateContract},
                                    "Each step was answered as a mistake, which need not count.");
    Finding found = finding(compose("state.step_count stays at %1, whatever steps are taken.",
                                    jsonText(stepCountIn(stuck->turns[stuckAt]))),
                            evidence.player.description().usesTools()
                                ? "Count each tool call, in step() and in step_async()."
                                : "Add 1 to it in each step, on the object that state returns.",
                            evidence.placeOf(Survey::Landmark::Step, "state.step_count"));
    found.episode = evidence.episodeOf(
        {{}, {stuck->turns.begin(), stuck->turns.begin() + static_cast<std::ptrdiff_t>(stuckAt) + 1}});
    evidence.ledger.fail(Check::StateContract, found);
}

void checkResetting(Evidence &evidence, const Run &sample)
{
    constexpr const char *wantedId = "envstudio-check";
    PlayedSession session(evidence.player);
    // Twice, so that even episodes of one step add up.
    session.play(sample.upTo(3));
    const Run first = session.play(sample.upTo(3));
    Json reset = sample.script.reset;
    const bool takesId = !evidence.player.description().isPlain();
    if (takesId)
        reset["episode_id"] = wantedId;
    const Run second = session.begin(reset);
    if (first.turns.empty() || second.turns.empty())
        return;
    const Turn &again = second.turns.front();
    const QString place = evidence.placeOf(Survey::Landmark::Reset, "state");
    // One that counts from 1, or counts an opponent's opening, at least starts again.
    if (stepCountIn(again) >= stepCountIn(first.turns.back()) && stepCountIn(again) > 1) {
        session.close();
        const Run shortest = evidence.player.play(sample.upTo(1));
        Finding found =
            finding(compose("The step count does not start again after a reset: it has reached %1.",
                            jsonText(stepCountIn(again))),
                    "Set it to 0 in each reset.", place);
        found.episode = evidence.episodeOf(shortest.turns.empty() ? first : shortest);
        evidence.ledger.fail(Check::StateContract, found);
    }
    if (takesId && member(*again.state, "episode_id") != wantedId) {
        evidence.ledger.warn(Check::StateContract,
                             finding("The episode_id that a reset is given does not reach the state, so a "
                                     "trainer cannot tell its episodes by it.",
                                     "Take episode_id in reset(), and make one up only if it is None.",
                                     place));
    }
}

} // namespace

void checkBadAction(Evidence &evidence)
{
    Ledger &ledger = evidence.ledger;
    const std::optional<Json> bad = evidence.actions->forbidden();
    if (!bad)
        return ledger.skip({Check::BadAction}, "The schema allows any action.");
    if (!ledger.wants(Check::BadAction))
        return;
    const Run &sample =
        *std::ranges::max_element(evidence.kept.empty() ? evidence.runs : evidence.kept, {}, &Run::stepCount);
    PlayedSession session(evidence.player);
    Run run = session.begin(sample.script.reset);
    if (run.mishap)
        return ledger.skip({Check::BadAction}, run.mishap->problem.error.message);
    const auto answer = session.take({Request::Kind::Step, *bad}, 1);
    const bool usesTools = evidence.player.description().usesTools();
    const bool isRefused =
        answer ? usesTools && !member(answer->observation(), "error").is_null()
               : answer.error().kind == Mishap::Kind::Refusal || (usesTools && session.id() != 0);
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
               && run.mishap->kind != Mishap::Kind::Full) {
        found = {run.mishap->problem};
        found.error.message = "After a refused action, a good one fails. " + found.error.message;
        found.error.hint = "Leave the session and its episode as they were when an action is refused.";
    } else {
        return ledger.pass(Check::BadAction);
    }
    if (found.error.place.isEmpty())
        found.error.place = evidence.placeOf(Survey::Landmark::Step, "step");
    found.episode = evidence.episodeUpTo(run, answer ? *answer : answer.error().turn, found.error.message);
    ledger.fail(Check::BadAction, found);
}

void checkKept(Evidence &evidence)
{
    Ledger &ledger = evidence.ledger;
    const CheckResult *result = ledger.report().resultOf(Check::Kept);
    if (!result || result->status != CheckResult::Status::Waiting)
        return;
    const QStringList paths = keptEpisodes(evidence.project->folder);
    if (paths.isEmpty())
        return ledger.skip({Check::Kept},
                           "The project keeps none. Play an episode, and choose Keep as test.");
    PlayedSession session(evidence.player);
    // This waits until the server has room.
    if (const Run first = session.begin(evidence.resetFor(0)); session.id() == 0)
        return ledger.skip({Check::Kept}, first.mishap ? first.mishap->problem.error.message
                                                       : QString("The session was lost."));
    const Result<std::vector<KeptResult>> results = evidence.player.subject().ask<std::vector<KeptResult>>(
        [id = session.id(), paths, ignored = IgnoreRules{true, evidence.project->ignoredAfterEdit()},
         header = EpisodeHeader{ledger.report().target, ledger.report().name, evidence.player.description()}](
            SubjectHost &host, auto done) { host.replayKept(id, header, paths, ignored, done); });
    int passed = 0;
    for (const KeptResult &kept : results.value_or(std::vector<KeptResult>())) {
        if (kept.replayed)
            evidence.kept.push_back(runOf(*kept.replayed));
        if (kept.outcome) {
            ++passed;
            continue;
        }
        Finding found = finding(kept.outcome.error().message,
                                kept.canBeAccepted ? "If the change is meant, accept it: envctl test --accept"
                                                   : "Mend the environment, or delete the episode.",
                                kept.path);
        found.isWarning = found.error.message.contains("needs the secret");
        if (found.isWarning)
            found.error.hint = "Give it with --secret, or in the run settings.";
        found.episode = kept.kept;
        found.contrast = kept.replayed;
        ledger.fail(Check::Kept, found);
    }
    if (results)
        ledger.pass(Check::Kept, counted(passed, "episode") + '.');
}

void checkSecondSession(Evidence &evidence)
{
    Ledger &ledger = evidence.ledger;
    if (!ledger.wants(Check::Sessions) && !ledger.wants(Check::SessionIsolation))
        return;
    PlayedSession first(evidence.player);
    PlayedSession second(evidence.player);
    second.markAsExtra();
    std::optional<Mishap> mishap = first.begin(evidence.resetFor(0)).mishap;
    if (mishap)
        return ledger.skip({Check::Sessions, Check::SessionIsolation}, mishap->problem.error.message);
    mishap = second.begin(evidence.resetFor(0)).mishap;
    if (!mishap)
        return ledger.pass(Check::Sessions);
    if (mishap->kind == Mishap::Kind::Full) {
        const QString limit = evidence.survey.find(R"(^[^#\n]*max_concurrent_envs\s*=\s*1\b)");
        ledger.warn(
            Check::Sessions,
            finding("It takes one session only, so a trainer cannot play episodes side by side.",
                    "If sessions share nothing, raise max_concurrent_envs in create_app(). That needs "
                    "SUPPORTS_CONCURRENT_SESSIONS = True in the environment's class.",
                    limit.isEmpty() ? evidence.placeOf(Survey::Landmark::App, "/ws") : limit));
    } else if (mishap->isFault()) {
        Finding found{mishap->problem};
        found.error.message =
            "A second session cannot be reset while the first is open. " + found.error.message;
        found.error.hint = "Give each session files, ports and objects of its own.";
        ledger.fail(Check::SessionIsolation, found);
    }
    ledger.skip({Check::Sessions, Check::SessionIsolation}, "No second session can be played.");
}

void checkStateContract(Evidence &evidence)
{
    Ledger &ledger = evidence.ledger;
    if (const std::optional<Problem> &problem = evidence.player.stateProblem()) {
        Finding found{*problem};
        found.error = {ErrorCode::Failed, "The state cannot be read. " + problem->error.message,
                       "Mend what it raises.",
                       problem->error.place.isEmpty() ? evidence.placeOf(Survey::Landmark::State, "state")
                                                      : problem->error.place};
        return ledger.fail(Check::StateContract, found);
    }
    const Run &sample =
        *std::ranges::max_element(evidence.kept.empty() ? evidence.runs : evidence.kept, {}, &Run::stepCount);
    if (sample.turns.empty())
        return;
    if (!stepCountIn(sample.turns.front()).is_number_integer()) {
        if (evidence.player.description().isPlain())
            return ledger.skip({Check::StateContract}, "The server gives no state with a step_count.");
        return ledger.fail(Check::StateContract,
                           finding("The state has no whole number in step_count.",
                                   "Return OpenEnv's State, or a class derived from it.",
                                   evidence.placeOf(Survey::Landmark::State, "state.step_count")));
    }
    checkAdvancing(evidence);
    checkResetting(evidence, sample);
    ledger.pass(Check::StateContract);
}

} // namespace es
