#include "replay.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

namespace es {
namespace {

/// A replay knows every secret from the start, while the episode learnt each when it was entered.
Result<Turn> scrubbedTurn(const SharedEpisode &episode, int index, const Secrets &secrets)
{
    Turn turn = episode->turn(index);
    if (!turn.exists())
        return fail(ErrorCode::InvalidInput, "The episode's file has changed since it was opened.", {},
                    compose("step %1", index));
    if (secrets.isEmpty())
        return turn;
    secrets.scrub(turn.input);
    for (SharedJson *value : {&turn.result, &turn.state}) {
        Json scrubbed = **value;
        secrets.scrub(scrubbed);
        *value = share(std::move(scrubbed));
    }
    return turn;
}

Failure mismatchAt(const Divergence &divergence, bool isKnownFault)
{
    const auto &[path, expected, actual] = divergence.difference;
    if (isKnownFault)
        return fail(ErrorCode::Mismatch,
                    compose("Step %1 still has its fault. %2", divergence.step, *divergence.refusal));
    const QString what = divergence.refusal
                             ? "it was taken when played. " + *divergence.refusal
                             : compose("%1 was %2 when played, and is now %3.", path, expected, actual);
    return fail(ErrorCode::Mismatch, compose("The replay differs at step %1: %2", divergence.step, what));
}

} // namespace

QString Divergence::summary() const
{
    return refusal ? compose("step %1 now fails. %2", step, shortened(*refusal, 300))
                   : compose("step %1: %2 %3 → %4", step, difference.path, difference.expected,
                             difference.actual);
}

Result<> checkReplayable(const Episode &episode)
{
    if (episode.isEmpty())
        return fail(ErrorCode::InvalidInput, "The episode is empty, so there is nothing to replay.");
    for (int index = 0; !episode.isWhole() && index < episode.turnCount(); ++index) {
        if (episode.facts(index).step != index) {
            return fail(
                ErrorCode::InvalidInput,
                compose("The episode cannot be replayed, because it has step %1 where step %2 should be.",
                        episode.facts(index).step, index),
                "A watched episode skips steps, and a recording that began after the reset lacks the first "
                "ones.");
        }
    }
    return {};
}

Task<> replayEpisode(std::shared_ptr<Recorder> recorder, ReplayPlan plan,
                     std::function<bool(const Turn &)> played)
{
    ES_TRY(checkReplayable(*plan.episode));
    Result<> outcome;
    const auto noteMismatch = [&](const Divergence &divergence, bool isKnownFault) {
        outcome = mismatchAt(divergence, isKnownFault);
        if (plan.diverged)
            plan.diverged(divergence);
    };
    for (int index = 0; index <= plan.lastTurn; ++index) {
        ES_TRY_VALUE(const Turn expected,
                     inBackground(std::bind_front(scrubbedTurn, plan.episode, index, recorder->secrets()),
                                  plan.episode->bytesOf(index) > heavyBytes));
        ES_AWAIT(Result<Turn> actual, recorder->take(expected.request(), expected.note));
        if (!actual && actual.error().code != ErrorCode::Refused) {
            actual.error().place = compose("step %1", index);
            co_return Failure(actual.error());
        }
        if (!actual && outcome)
            noteMismatch({index, {}, actual.error().message}, hasMember(*expected.result, faultMember));
        if (!actual)
            break;
        const bool isStopped = played && !played(*actual);
        const auto compare = [expected, now = *actual, rules = plan.ignored] {
            return Result<std::vector<Difference>>(differences(expected, now, rules, 1));
        };
        ES_TRY_VALUE(const std::vector<Difference> found, inBackground(compare, actual->isHeavy()));
        if (outcome && !found.empty()) {
            const bool isFault = found.front().path == faultPath;
            noteMismatch({index, found.front(), isFault ? std::optional(found.front().actual) : std::nullopt},
                         isFault);
        }
        if (isStopped || (!outcome && (plan.stopsAtDifference || (actual->done() && !expected.done()))))
            break;
    }
    co_return outcome;
}

} // namespace es
