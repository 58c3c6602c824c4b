#include "rolloutworker.h"

#include "core/base/jsonwriter.h"
#include "core/base/text.h"
#include "core/episode/compare.h"
#include "core/episode/profile.h"

namespace es {

namespace {

/// Drops the digits that only come from adding binary fractions: seven times -0.1 and then 1 is 0.3.
double withoutRoundingNoise(long double total, double largestReward)
{
    if (largestReward == 0)
        return 0.0;
    const long double scale = std::pow(10.0L, 12 - std::floor(std::log10(largestReward)));
    return static_cast<double>(std::round(total * scale) / scale) + 0.0;
}

bool isTransientError(const Error &error)
{
    return error.code == ErrorCode::Disconnected || error.code == ErrorCode::TimedOut
           || error.code == ErrorCode::Unavailable || error.origin == Error::Origin::FullServer;
}

} // namespace

RolloutWorker::RolloutWorker(EpisodeQueue &queue, const RunHeader &header,
                             std::unique_ptr<TrajectoryWriter> writer, std::unique_ptr<Policy> policy)
    : m_queue(queue),
      m_settings(header.settings),
      m_takesSeed(header.environment.description.takesSeed()),
      m_rewards(header.rewards),
      m_tracker(EpisodeTracker::create(header)),
      m_writer(std::move(writer)),
      m_policy(std::move(policy))
{
    QTimer::singleShot(0, this, [this] { goTo(Stage::Next); });
}

void RolloutWorker::abandon()
{
    if (!m_hasBegun)
        return;
    addCosts();
    m_hasBegun = false;
    m_outcome.end = Outcome::End::Abandoned;
    if (m_outcome.tokens.total() > 0)
        m_queue.take(m_outcome, "{}");
}

void RolloutWorker::goTo(Stage stage)
{
    constexpr int stagesBetweenEvents = 2000;
    m_stage = stage;
    m_isDue = true;
    if (std::exchange(m_isLooping, true))
        return;
    for (int count = 0; m_isDue && count < stagesBetweenEvents && !m_queue.hasStopped(); ++count) {
        m_isDue = false;
        perform();
    }
    m_isLooping = false;
    if (m_isDue && !m_queue.hasStopped())
        QTimer::singleShot(0, this, [this] { goTo(m_stage); });
}

void RolloutWorker::perform()
{
    switch (m_stage) {
    case Stage::Next:
        if (const std::optional<qint64> episode = m_queue.next()) {
            m_outcome = {.episode = *episode};
            m_total = m_largestReward = 0;
            m_failedOpenings = 0;
            m_clock.invalidate();
            return goTo(Stage::Open);
        }
        return retire();
    case Stage::Open:
        if (m_queue.isRestarting())
            return reopenAfter(std::chrono::milliseconds(50));
        return m_writer->open(
            [this](const Result<> &opened) { opened ? goTo(Stage::Reset) : onBegun(opened); });
    case Stage::Reset:
        m_resetArguments = m_settings.resetOf(m_outcome.episode);
        if (m_takesSeed)
            m_resetArguments["seed"] = m_settings.seedOf(m_outcome.episode);
        m_clock.start();
        return m_writer->reset(m_outcome.episode, m_resetArguments,
                               [this](const Result<> &begun) { onBegun(begun); });
    case Stage::Choose:
        return m_policy->choose(m_writer->result(),
                                [this](Result<Policy::Choice> choice) { onChosen(std::move(choice)); });
    case Stage::Step:
        return m_writer->step(m_action, m_policy->note(),
                              [this](const Result<> &stepped) { onStepped(stepped); });
    }
}

void RolloutWorker::retire()
{
    // A worker that waits for room may need this session.
    std::ignore = m_writer->finish(false);
    m_queue.noteIdle();
}

void RolloutWorker::reopenAfter(std::chrono::milliseconds wait)
{
    std::ignore = m_writer->finish(false);
    QTimer::singleShot(wait, this, [this] { goTo(Stage::Open); });
}

void RolloutWorker::onBegun(const Result<> &begun)
{
    constexpr int mostOpenings = 3;
    const bool isFull = !begun && begun.error().origin == Error::Origin::FullServer;
    setWaiting(isFull && m_backoff.retries() >= waitsBeforeFull);
    if (m_isWaiting && m_queue.takeBack(m_outcome.episode)) {
        setWaiting(false);
        return retire();
    }
    if (isFull)
        return reopenAfter(*m_backoff.next());
    // No step has been taken, so another attempt repeats nothing.
    m_outcome.lostSession = !begun && begun.error().code == ErrorCode::Disconnected;
    if (m_outcome.lostSession && ++m_failedOpenings < mostOpenings)
        return reopenAfter(std::chrono::milliseconds(200) * m_failedOpenings);
    m_backoff.reset();
    if (!begun)
        return end(Outcome::End::Error, begun.error());
    m_hasBegun = true;
    m_mark = 0;
    m_policy->begin({m_settings.seedOf(m_outcome.episode), m_outcome.episode % m_settings.rollouts,
                     m_outcome.episode, std::move(m_resetArguments)},
                    m_writer->result());
    goOn();
}

void RolloutWorker::onChosen(Result<Policy::Choice> choice)
{
    if (!choice && endsRun(choice.error()))
        return m_queue.stop(choice.error());
    if (!choice) {
        // A model's server may be down, but a program that does not answer has only itself to blame.
        m_outcome.isPolicyFailure = !m_settings.policy.isModel() || !isTransientError(choice.error());
        return end(Outcome::End::Error, choice.error());
    }
    if (!*choice)
        return end(Outcome::End::Stopped);
    m_action = std::move(**choice);
    goTo(Stage::Step);
}

void RolloutWorker::onStepped(const Result<> &stepped)
{
    if (!stepped) {
        const Error &error = stepped.error();
        m_outcome.lostSession = error.code == ErrorCode::Disconnected;
        if (error.code == ErrorCode::Refused && m_policy->takeRefusal(error))
            return goTo(Stage::Choose);
        m_outcome.isPolicyFailure = error.code == ErrorCode::Refused && error.origin == Error::Origin::Other;
        return end(Outcome::End::Error,
                   {error.code, compose("Step %1, %2: %3", m_outcome.steps + 1,
                                        shortened(jsonText(m_action), 120), error.message)});
    }
    if (const QString failure =
            profileOf(member(m_writer->result(), "observation")).failureIn(m_writer->result());
        !failure.isEmpty())
        return end(Outcome::End::Error, {ErrorCode::Unavailable, failure});
    if (const std::optional<Error> bug = m_writer->toolBug()) {
        // Leaving out the answers that a grader cannot read would raise the mean.
        m_outcome.isPolicyFailure = bug->origin == Error::Origin::Other;
        return end(Outcome::End::Error,
                   {bug->code,
                    compose("Step %1: the tool %2 raised %3.", m_outcome.steps + 1,
                            textOf(member(m_action, "tool_name")), bug->message),
                    m_outcome.isPolicyFailure
                        ? "If the answer is to blame, let the rubric catch this and give 0."
                        : ""});
    }
    ++m_outcome.steps;
    m_queue.noteStep();
    addCosts();
    m_policy->observe(m_action, m_writer->result());
    addToMark(m_mark, m_action);
    takeRewardParts();
    if (const Result<> taken = takeReward(); !taken)
        return end(Outcome::End::Error, taken.error());
    goOn();
}

Result<> RolloutWorker::takeReward()
{
    const Json &given = member(m_writer->result(), "reward");
    if (const std::optional<double> reward = numberOf(given)) {
        m_outcome.finalReward = *reward;
        m_total += *reward;
        m_largestReward = std::max(m_largestReward, std::abs(*reward));
        if (std::isnan(m_outcome.outOfRange) && !m_rewards.allows(*reward))
            m_outcome.outOfRange = *reward;
    } else if (given == "NaN" || given == "Infinity" || given == "-Infinity") {
        m_outcome.gap = Outcome::Gap::NotANumber;
    } else if (!given.is_null()) {
        return fail(ErrorCode::Failed,
                    compose("Step %1 gave a reward of %2.", m_outcome.steps, shortened(jsonText(given), 60)));
    } else if (member(m_writer->result(), "done") == true && m_outcome.gap == Outcome::Gap::None) {
        m_outcome.gap = Outcome::Gap::NullAtEnd;
    }
    return {};
}

void RolloutWorker::takeRewardParts()
{
    auto &scores = m_outcome.parts;
    for (const RewardPart &part : m_writer->rewardParts()) {
        const std::string path = part.path.toStdString();
        std::erase_if(scores, [&](const auto &earlier) { return earlier.first == path; });
        // A container at the root only repeats the reward.
        if (part.score && (part.depth > 0 || part.rule.isEmpty()))
            scores.emplace_back(path, *part.score);
    }
}

void RolloutWorker::goOn()
{
    addToMark(m_mark, member(m_writer->result(), "observation"));
    addToMark(m_mark, member(m_writer->result(), "reward"));
    m_tracker->observe(m_writer->result(), m_writer->state(), m_outcome);
    if (const Json &done = member(m_writer->result(), "done"); done.is_boolean() && done.get<bool>())
        end(Outcome::End::Done);
    else if (m_outcome.steps >= m_settings.maxSteps)
        end(Outcome::End::CutOff);
    else
        goTo(Stage::Choose);
}

void RolloutWorker::addCosts()
{
    const Json &note = m_policy->note();
    if (note.is_null())
        return;
    m_outcome.invalid += static_cast<int>(member(note, "unusable").size());
    if (const Json &tokens = member(note, "tokens"); tokens.is_object())
        m_outcome.tokens += {tokens["input"].get<qint64>(), tokens["output"].get<qint64>()};
}

void RolloutWorker::setWaiting(bool isWaiting)
{
    if (std::exchange(m_isWaiting, isWaiting) != isWaiting)
        m_queue.noteWaiting(isWaiting);
}

void RolloutWorker::end(Outcome::End end, const Error &error)
{
    m_outcome.end = end;
    m_outcome.mark = m_hasBegun ? m_mark | 1U : 0;
    m_outcome.isTruncated = end == Outcome::End::Done && saysTruncated(m_writer->result());
    m_outcome.total = withoutRoundingNoise(m_total, m_largestReward);
    m_outcome.milliseconds = m_clock.isValid() ? static_cast<double>(m_clock.nsecsElapsed()) / 1e6 : 0.0;
    m_outcome.isTransient = end == Outcome::End::Error && isTransientError(error);
    m_outcome.error =
        shortened(error.hint.isEmpty() ? error.message : error.message + ' ' + error.hint, 2000);
    if (m_outcome.isFinished() && !std::isfinite(m_outcome.total)) {
        m_outcome.end = Outcome::End::Error;
        m_outcome.error = "Its rewards add up to more than a number can hold.";
    }
    m_tracker->finish(m_hasBegun ? m_writer->state() : member(nullptr, {}), m_outcome);

    Result<std::string> more = m_writer->finish(m_settings.reusesSessions && m_outcome.isFinished());
    if (!more)
        return m_queue.stop(more.error());
    if (std::exchange(m_hasBegun, false) && !m_policy->note().is_null()) {
        addCosts();
        JsonWriter out;
        out.beginMap();
        out.rawMembers(*more);
        out.key("last_note").raw(dumpJson(m_policy->note()));
        out.endMap();
        *more = out.take();
    }
    m_queue.take(std::move(m_outcome), *more);
    goTo(Stage::Next);
}

} // namespace es
