#include "playchecks.h"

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
    Ledger &ledger = evidence.ledger;
    const std::optional<Json> bad = evidence.actions->forbidden();
    if (!bad)
        return ledger.skip({Check::BadAction}, "The schema allows any action.");
    if (!ledger.wants(Check::BadAction))
        return;
    const Run &sample = evidence.example();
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
                                                   : "Fix the environment, or delete the episode.",
                                kept.path);
        found.isWarning = kept.lacksSecret;
        if (found.isWarning)
            found.error.hint =
                "Give it with --secret, in its ENVSTUDIO_SECRET_ variable, or in the run settings.";
        found.canBeAccepted = kept.canBeAccepted;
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

} // namespace es
