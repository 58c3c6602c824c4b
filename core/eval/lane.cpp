#include "lane.h"

#include "core/base/jsonwriter.h"
#include "core/base/text.h"
#include "core/episode/compare.h"
#include "core/episode/webobservation.h"
#include "core/shapes/winning.h"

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

Lane::Lane(Dealer &dealer, const RunHeader &header, const GridScene &scene, std::unique_ptr<Tape> tape,
           std::unique_ptr<Policy> policy)
    : m_dealer(dealer),
      m_settings(header.settings),
      m_takesSeed(header.environment.description.takesSeed()),
      m_rewards(header.rewards),
      m_size{scene.rows, scene.columns},
      m_tape(std::move(tape)),
      m_policy(std::move(policy)),
      m_visits(scene.cells.size())
{
    if (!header.level.isEmpty() && std::ranges::count(scene.cells, grid::Kind::Goal) > 0)
        std::ranges::transform(scene.cells, std::back_inserter(m_goals),
                               [](grid::Kind kind) { return kind == grid::Kind::Goal; });
    QTimer::singleShot(0, this, [this] { goTo(Stage::Deal); });
}

void Lane::abandon()
{
    if (!m_hasBegun)
        return;
    addCosts();
    m_hasBegun = false;
    m_outcome.end = Outcome::End::Abandoned;
    if (m_outcome.tokens.total() > 0)
        m_dealer.take(m_outcome, "{}");
}

void Lane::goTo(Stage stage)
{
    constexpr int stagesBetweenEvents = 2000;
    m_stage = stage;
    m_isDue = true;
    if (std::exchange(m_isLooping, true))
        return;
    for (int count = 0; m_isDue && count < stagesBetweenEvents && !m_dealer.hasStopped(); ++count) {
        m_isDue = false;
        perform();
    }
    m_isLooping = false;
    if (m_isDue && !m_dealer.hasStopped())
        QTimer::singleShot(0, this, [this] { goTo(m_stage); });
}

void Lane::perform()
{
    switch (m_stage) {
    case Stage::Deal:
        if (const std::optional<qint64> episode = m_dealer.deal()) {
            m_outcome = {.episode = *episode};
            m_total = m_largestReward = 0;
            m_failedOpenings = 0;
            m_clock.invalidate();
            return goTo(Stage::Open);
        }
        return retire();
    case Stage::Open:
        if (m_dealer.isRestarting())
            return reopenAfter(std::chrono::milliseconds(50));
        return m_tape->open(
            [this](const Result<> &opened) { opened ? goTo(Stage::Reset) : onBegun(opened); });
    case Stage::Reset: {
        Json arguments = m_settings.reset;
        if (m_takesSeed)
            arguments["seed"] = m_settings.seedOf(m_outcome.episode);
        m_clock.start();
        return m_tape->reset(m_outcome.episode, arguments, [this](const Result<> &begun) { onBegun(begun); });
    }
    case Stage::Choose:
        return m_policy->choose(m_tape->result(),
                                [this](Result<Policy::Choice> choice) { onChosen(std::move(choice)); });
    case Stage::Step:
        return m_tape->step(m_action, m_policy->note(),
                            [this](const Result<> &stepped) { onStepped(stepped); });
    }
}

void Lane::retire()
{
    // A lane that waits for room may need this session.
    std::ignore = m_tape->finish(false);
    m_dealer.noteIdle();
}

void Lane::reopenAfter(std::chrono::milliseconds wait)
{
    std::ignore = m_tape->finish(false);
    QTimer::singleShot(wait, this, [this] { goTo(Stage::Open); });
}

void Lane::onBegun(const Result<> &begun)
{
    constexpr int mostOpenings = 3;
    const bool isFull = !begun && begun.error().origin == Error::Origin::FullServer;
    setWaiting(isFull && m_backoff.hasWaitedLong());
    if (m_isWaiting && m_dealer.takeBack(m_outcome.episode)) {
        setWaiting(false);
        return retire();
    }
    if (isFull)
        return reopenAfter(m_backoff.next());
    // No step has been taken, so another attempt repeats nothing.
    m_outcome.lostSession = !begun && begun.error().code == ErrorCode::Disconnected;
    if (m_outcome.lostSession && ++m_failedOpenings < mostOpenings)
        return reopenAfter(std::chrono::milliseconds(200) * m_failedOpenings);
    m_backoff.reset();
    if (!begun)
        return end(Outcome::End::Error, begun.error());
    m_hasBegun = true;
    m_mark = 0;
    m_policy->begin(m_settings.seedOf(m_outcome.episode), m_tape->result());
    goOn();
}

void Lane::onChosen(Result<Policy::Choice> choice)
{
    if (!choice && endsRun(choice.error()))
        return m_dealer.stop(choice.error());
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

void Lane::onStepped(const Result<> &stepped)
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
    if (const QString crash = browserCrashIn(m_tape->result()); !crash.isEmpty())
        return end(Outcome::End::Error, {ErrorCode::Unavailable, crash});
    ++m_outcome.steps;
    m_dealer.noteStep();
    addCosts();
    m_policy->observe(m_action, m_tape->result());
    addToMark(m_mark, m_action);
    if (const Result<> taken = takeReward(); !taken)
        return end(Outcome::End::Error, taken.error());
    goOn();
}

Result<> Lane::takeReward()
{
    const Json &given = member(m_tape->result(), "reward");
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
    } else if (member(m_tape->result(), "done") == true && m_outcome.gap == Outcome::Gap::None) {
        m_outcome.gap = Outcome::Gap::NullAtEnd;
    }
    return {};
}

void Lane::readSignal()
{
    using enum Outcome::Signal;
    const std::optional<SuccessFlag> flag = successFlagIn(m_tape->result());
    if (!flag || m_outcome.signal == UnsoundFlag)
        return;
    // One that is set while the episode goes on, or with no reward, is about the last action only.
    const bool isUnsound = flag->isDoubtful || (flag->isSet && member(m_tape->result(), "done") != true);
    m_outcome.signal = isUnsound ? UnsoundFlag : Flag;
    m_outcome.isWon = flag->isSet && !isUnsound;
}

void Lane::goOn()
{
    addToMark(m_mark, member(m_tape->result(), "observation"));
    addToMark(m_mark, member(m_tape->result(), "reward"));
    if (m_goals.empty() && m_outcome.steps > 0)
        readSignal();
    const std::optional<grid::Position> at = m_visits.empty() ? std::nullopt : m_tape->position();
    if (at && at->row < m_size.row && at->column < m_size.column) {
        if (const int cell = at->row * m_size.column + at->column; m_visits[cell]++ == 0)
            m_visited.push_back(cell);
        m_outcome.isWon = m_goals.empty() ? m_outcome.isWon : m_goals[at->row * m_size.column + at->column];
    }
    if (const Json &done = member(m_tape->result(), "done"); done.is_boolean() && done.get<bool>())
        end(Outcome::End::Done);
    else if (m_outcome.steps >= m_settings.maxSteps)
        end(Outcome::End::CutOff);
    else
        goTo(Stage::Choose);
}

void Lane::addCosts()
{
    const Json &note = m_policy->note();
    if (note.is_null())
        return;
    m_outcome.unusable += static_cast<int>(member(note, "unusable").size());
    if (const Json &tokens = member(note, "tokens"); tokens.is_object())
        m_outcome.tokens += {tokens["input"].get<qint64>(), tokens["output"].get<qint64>()};
}

void Lane::setWaiting(bool isWaiting)
{
    if (std::exchange(m_isWaiting, isWaiting) != isWaiting)
        m_dealer.noteWaiting(isWaiting);
}

void Lane::end(Outcome::End end, const Error &error)
{
    m_outcome.end = end;
    if (!m_goals.empty()) {
        m_outcome.signal = Outcome::Signal::Goal;
    } else if (const std::optional<bool> onGoal = m_hasBegun ? standsOnGoal(m_tape->state()) : std::nullopt) {
        m_outcome.signal = Outcome::Signal::Goal;
        m_outcome.isWon = *onGoal;
    }
    m_outcome.mark = m_hasBegun ? m_mark | 1U : 0;
    m_outcome.isTruncated = end == Outcome::End::Done && saysTruncated(m_tape->result());
    m_outcome.total = withoutRoundingNoise(m_total, m_largestReward);
    m_outcome.milliseconds = m_clock.isValid() ? static_cast<double>(m_clock.nsecsElapsed()) / 1e6 : 0.0;
    m_outcome.isTransient = end == Outcome::End::Error && isTransientError(error);
    m_outcome.error =
        shortened(error.hint.isEmpty() ? error.message : error.message + ' ' + error.hint, 2000);
    if (m_outcome.isFinished() && !std::isfinite(m_outcome.total)) {
        m_outcome.end = Outcome::End::Error;
        m_outcome.error = "Its rewards add up to more than a number can hold.";
    }
    for (const int cell : std::exchange(m_visited, {})) {
        const int count = std::exchange(m_visits[cell], 0);
        if (m_outcome.isFinished())
            m_outcome.visits.insert(m_outcome.visits.end(), {cell, count});
    }

    Result<std::string> more = m_tape->finish(m_settings.reusesSessions && m_outcome.isFinished());
    if (!more)
        return m_dealer.stop(more.error());
    if (std::exchange(m_hasBegun, false) && !m_policy->note().is_null()) {
        addCosts();
        JsonWriter out;
        out.beginMap();
        out.rawMembers(*more);
        out.key("last_note");
        out.raw(dumpJson(m_policy->note()));
        out.endMap();
        *more = out.take();
    }
    m_dealer.take(std::move(m_outcome), *more);
    goTo(Stage::Deal);
}

} // namespace es
