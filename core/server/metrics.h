#pragma once

#include "replysummary.h"

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

namespace es {

/// A server's counters, and their text for Prometheus. Thread-safe.
class Metrics
{
public:
    struct Gauges
    {
        std::string environment;
        int sessions = 0;
        int mostSessions = 0;
        bool isStopping = false;
    };

    static constexpr const char *contentType = "text/plain; version=0.0.4; charset=utf-8";

    void countReply(const ReplySummary &reply, std::chrono::nanoseconds time);
    void countSession() { ++m_sessions; }

    std::string text(const Gauges &gauges) const;

private:
    using Counter = std::atomic<std::int64_t>;

    /// The buckets' upper bounds. A built-in takes microseconds, and a browser or a build takes minutes.
    static constexpr std::array<std::int64_t, 17> boundMicroseconds{
        10,      25,      100,     250,       1000,      2500,       10'000,     25'000,     50'000,
        100'000, 250'000, 500'000, 1'000'000, 2'500'000, 10'000'000, 60'000'000, 600'000'000};

    struct Timings
    {
        /// The counts are not cumulative. The last bucket is for times beyond every bound.
        std::array<Counter, boundMicroseconds.size() + 1> buckets = {};
        Counter nanoseconds = 0;
        Counter successes = 0;
    };

    /// Each thread counts in one of these, so that cores do not pass a cache line around on every step.
    struct alignas(64) Shard
    {
        std::array<Timings, ReplySummary::Other> byKind;
    };

    std::int64_t total(ReplySummary::Kind kind, const auto &counterOf) const;
    std::string durationSamples() const;

    std::array<Shard, 16> m_shards;
    Counter m_sessions = 0;
    mutable std::mutex m_mutex;
    /// OpenEnv's codes start at zero, or a rate would miss the first error of each.
    std::map<std::string, std::int64_t> m_errors{
        {"CAPACITY_REACHED", 0}, {"EXECUTION_ERROR", 0}, {"FACTORY_ERROR", 0},   {"INVALID_JSON", 0},
        {"SESSION_ERROR", 0},    {"UNKNOWN_TYPE", 0},    {"VALIDATION_ERROR", 0}};
};

} // namespace es
