#include "replay.h"

#include "core/base/text.h"

namespace es {
namespace {

class Replay : public std::enable_shared_from_this<Replay>
{
public:
    Replay(std::shared_ptr<Recorder> recorder, ReplayPlan plan, Callback<> done,
           std::function<bool(const Turn &)> played)
        : m_recorder(std::move(recorder)),
          m_plan(std::move(plan)),
          m_done(std::move(done)),
          m_played(std::move(played))
    {
    }

    void playNext()
    {
        compute(
            &m_recorder->client(), m_plan.episode->bytesOf(m_index) > heavyBytes,
            [episode = m_plan.episode, index = m_index, secrets = m_recorder->secrets()] {
                // A replay knows every secret from the start, while the episode learnt each when it was
                // entered.
                Turn turn = episode->turn(index);
                if (secrets.isEmpty())
                    return turn;
                secrets.scrub(turn.input);
                for (SharedJson *value : {&turn.result, &turn.state}) {
                    Json scrubbed = **value;
                    secrets.scrub(scrubbed);
                    *value = share(std::move(scrubbed));
                }
                return turn;
            },
            [self = shared_from_this()](const Turn &expected) {
                if (!expected.exists())
                    return self->stopWith(
                        {ErrorCode::InvalidInput, "The episode's file has changed since it was opened."});
                self->m_recorder->play(expected.request(), std::bind_front(&Replay::check, self, expected),
                                       expected.note);
            });
    }

private:
    void check(const Turn &expected, const Result<Turn> &actual)
    {
        if (!actual && actual.error().code != ErrorCode::Refused)
            return stopWith(actual.error());
        if (!actual) {
            noteMismatch({m_index, {}, actual.error().message}, hasMember(*expected.result, faultMember));
            return m_done(m_outcome);
        }
        m_isStopped = m_played && !m_played(*actual);
        compute(
            &m_recorder->client(), actual->isHeavy(),
            [expected, actual = *actual, rules = m_plan.ignored] {
                return differences(expected, actual, rules, 1);
            },
            [self = shared_from_this(), endedEarly = actual->done() && !expected.done()](const auto &found) {
                self->advance(found, endedEarly);
            });
    }

    void advance(const std::vector<Difference> &found, bool endedEarly)
    {
        for (const Difference &difference : found) {
            if (difference.path == faultPath)
                noteMismatch({m_index, difference, difference.actual}, true);
            else
                noteMismatch({m_index, difference}, false);
        }
        if (m_index == m_plan.lastTurn || m_isStopped
            || (!m_outcome && (m_plan.stopsAtDifference || endedEarly)))
            return m_done(m_outcome);
        ++m_index;
        playNext();
    }

    void noteMismatch(const Divergence &divergence, bool isKnownFault)
    {
        if (!m_outcome)
            return;
        const auto &[path, expected, actual] = divergence.difference;
        const QString what = divergence.refusal
                                 ? "it was taken when played. " + *divergence.refusal
                                 : compose("%1 was %2 when played, and is now %3.", path, expected, actual);
        m_outcome =
            fail(ErrorCode::Mismatch,
                 isKnownFault ? compose("Step %1 still has its fault. %2", m_index, *divergence.refusal)
                              : compose("The replay differs at step %1: %2", m_index, what));
        if (m_plan.diverged)
            m_plan.diverged(divergence);
    }

    void stopWith(Error error)
    {
        error.place = compose("step %1", m_index);
        m_done(Failure(error));
    }

    const std::shared_ptr<Recorder> m_recorder;
    const ReplayPlan m_plan;
    const Callback<> m_done;
    const std::function<bool(const Turn &)> m_played;
    int m_index = 0;
    bool m_isStopped = false;
    Result<> m_outcome;
};

} // namespace

QString Divergence::summary() const
{
    return refusal ? compose("step %1: it fails with %2", step, shortened(*refusal, 300))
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

void replayEpisode(const std::shared_ptr<Recorder> &recorder, ReplayPlan plan, Callback<> done,
                   std::function<bool(const Turn &)> played)
{
    if (const Result<> replayable = checkReplayable(*plan.episode); !replayable)
        return done(replayable);
    std::make_shared<Replay>(recorder, std::move(plan), std::move(done), std::move(played))->playNext();
}

} // namespace es
