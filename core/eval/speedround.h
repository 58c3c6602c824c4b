#pragma once

#include "runsettings.h"

#include "core/client/endpoint.h"
#include "core/policy/policy.h"

#include <QElapsedTimer>

#include <map>

namespace es {

/// A histogram of latencies with buckets 1% apart, so that hours of them take no more memory than seconds.
class Latencies
{
public:
    void add(double milliseconds);
    qint64 count() const { return m_count; }
    /// The latency in milliseconds at the quantile `share`. 0 if there are no samples.
    double within(double share) const;

private:
    std::map<int, qint64> m_buckets;
    qint64 m_count = 0;
};

struct SpeedFigures
{
    double stepsASecond() const { return seconds > 0 ? static_cast<double>(steps.count()) / seconds : 0.0; }
    Json toJson() const;

    int wantedSessions = 0;
    /// How many sessions the server accepted.
    int sessions = 0;
    double seconds = 0.0;
    Latencies steps = {};
    Latencies resets = {};
    /// Refused requests, and sessions that ended early.
    qint64 errors = 0;
    int lostSessions = 0;
    std::optional<Error> firstError = {};
    /// The client's thread was saturated, so the server may be faster than measured.
    bool isClientBound = false;
};

/// Plays on many sessions at once, each with one request in flight, and times the replies. The clock starts
/// when all have been reset, and stops with the last reply that was asked for in time.
class SpeedRound : public QObject
{
public:
    /// The Setup must outlive the round.
    struct Setup
    {
        Endpoint endpoint;
        Description description;
        RunSettings settings;
        PreparedPolicy policy;
        std::chrono::milliseconds time;
    };

    SpeedRound(const Setup &setup, int sessions, std::function<void(SpeedFigures)> done, QObject *parent);

private:
    struct Player
    {
        Owned<EnvClient> client;
        std::unique_ptr<Policy> policy;
        Backoff backoff = Backoff::forFullServer();
        /// Null until the first reset.
        Json result;
        qint64 steps = 0;
    };

    void join(Player &player);
    void reset(Player &player);
    void onReset(Player &player, std::uint64_t seed, Result<Reply> reply);
    void play(Player &player);
    void step(Player &player, const Json &action);
    void noteError(const Error &error);
    /// Each player calls this once when it is ready or refused, and once more when its time is up.
    void rest();

    const Setup &m_setup;
    const std::function<void(SpeedFigures)> m_done;
    std::vector<Player> m_players;
    SpeedFigures m_figures;
    int m_active;
    qint64 m_episodes = 0;
    QElapsedTimer m_clock;
    std::chrono::nanoseconds m_threadTimeBefore = {};
};

} // namespace es
