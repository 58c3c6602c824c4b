#include "speedround.h"

#include "core/base/platform.h"

#include <cmath>

namespace es {

void Latencies::add(double milliseconds)
{
    ++m_buckets[static_cast<int>(std::lround(100 * std::log(std::max(milliseconds, 1e-4))))];
    ++m_count;
}

double Latencies::within(double share) const
{
    qint64 seen = 0;
    for (const auto &[bucket, count] : m_buckets) {
        seen += count;
        if (static_cast<double>(seen) >= share * static_cast<double>(m_count))
            return std::exp(bucket / 100.0);
    }
    return 0.0;
}

Json SpeedFigures::toJson() const
{
    const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
    const auto times = [&](const Latencies &all) {
        return all.count() == 0 ? Json()
                                : Json{{"p50", rounded(all.within(0.5))},
                                       {"p99", rounded(all.within(0.99))},
                                       {"max", rounded(all.within(1.0))}};
    };
    return {{"sessions", sessions},
            {"sessions_wanted", wantedSessions},
            {"seconds", rounded(seconds)},
            {"steps", steps.count()},
            {"steps_per_second", rounded(stepsASecond())},
            {"step_ms", times(steps)},
            {"resets", resets.count()},
            {"reset_ms", times(resets)},
            {"errors", errors},
            {"sessions_lost", lostSessions},
            {"first_error", firstError ? Json(firstError->message.toStdString()) : Json()},
            {"client_bound", isClientBound}};
}

SpeedRound::SpeedRound(const Setup &setup, int sessions, std::function<void(SpeedFigures)> done,
                       QObject *parent)
    : QObject(parent), m_setup(setup), m_done(std::move(done)), m_players(sessions), m_active(sessions)
{
    m_figures.wantedSessions = sessions;
    for (Player &player : m_players) {
        player.policy = setup.policy.create();
        join(player);
    }
}

void SpeedRound::join(Player &player)
{
    player.client =
        m_setup.endpoint.connect(&m_setup.description, [this, &player](const Result<Description> &opened) {
            opened ? reset(player) : onReset(player, 0, Failure(opened.error()));
        });
    player.client->setParent(this);
}

void SpeedRound::reset(Player &player)
{
    const std::uint64_t seed = m_setup.settings.seedOf(m_episodes++);
    Json arguments = m_setup.settings.reset;
    if (m_setup.description.takesSeed())
        arguments["seed"] = seed;
    player.client->send(
        {Request::Kind::Reset, std::move(arguments), m_setup.settings.query},
        [this, &player, seed](Result<Reply> reply) { onReset(player, seed, std::move(reply)); });
}

void SpeedRound::onReset(Player &player, std::uint64_t seed, Result<Reply> reply)
{
    const bool isFull = !reply && !m_clock.isValid() && reply.error().origin == Error::Origin::FullServer;
    // The sessions of the round before may not have been freed yet.
    if (isFull && player.backoff.retries() < waitsBeforeFull)
        return QTimer::singleShot(*player.backoff.next(), this, [this, &player] { join(player); });
    if (!reply) {
        if (!isFull) {
            noteError(reply.error());
            ++m_figures.lostSessions;
        }
        return rest();
    }
    m_figures.resets.add(reply->milliseconds);
    player.result = std::move(reply->value);
    player.steps = 0;
    player.policy->begin({seed}, player.result);
    m_clock.isValid() ? play(player) : rest();
}

void SpeedRound::play(Player &player)
{
    if (m_clock.hasExpired(m_setup.time.count()))
        return rest();
    if (member(player.result, "done") == true || player.steps >= m_setup.settings.maxSteps)
        return reset(player);
    player.policy->choose(player.result, [this, &player](const Result<Policy::Choice> &choice) {
        if (!choice)
            noteError(choice.error());
        choice && *choice ? step(player, **choice) : reset(player);
    });
}

void SpeedRound::step(Player &player, const Json &action)
{
    ++player.steps;
    player.client->send({Request::Kind::Step, action, m_setup.settings.query},
                        [this, &player, action](Result<Reply> reply) {
                            if (reply) {
                                m_figures.steps.add(reply->milliseconds);
                                player.result = std::move(reply->value);
                                player.policy->observe(action, player.result);
                                return play(player);
                            }
                            noteError(reply.error());
                            if (reply.error().code == ErrorCode::Refused)
                                return play(player);
                            ++m_figures.lostSessions;
                            rest();
                        });
}

void SpeedRound::noteError(const Error &error)
{
    if (m_figures.errors++ == 0)
        m_figures.firstError = error;
}

void SpeedRound::rest()
{
    if (--m_active > 0)
        return;
    const auto isReady = [](const Player &player) { return !player.result.is_null(); };
    if (!m_clock.isValid() && std::ranges::any_of(m_players, isReady)) {
        m_active = m_figures.sessions = static_cast<int>(std::ranges::count_if(m_players, isReady));
        m_threadTimeBefore = platform::threadTime();
        m_clock.start();
        for (Player &player : m_players) {
            if (isReady(player))
                play(player);
        }
        return;
    }
    if (m_clock.isValid()) {
        m_figures.seconds = static_cast<double>(m_clock.nsecsElapsed()) / 1e9;
        const std::chrono::duration<double> busy = platform::threadTime() - m_threadTimeBefore;
        m_figures.isClientBound = m_figures.sessions > 1 && busy.count() > 0.85 * m_figures.seconds;
    }
    m_done(m_figures);
}

} // namespace es
