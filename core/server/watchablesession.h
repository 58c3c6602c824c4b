#pragma once

#include "core/base/json.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>

namespace es {

/// How far a session has come. Any thread may read it.
struct SessionProgress
{
    /// Counts a reset, which is step 0, or a step. Only one thread may call it at a time.
    void noteTurn(std::int64_t stepNumber, double reward, bool isDone)
    {
        constexpr auto relaxed = std::memory_order_relaxed;
        episodes.store(episodes + (stepNumber == 0 ? 1 : 0), relaxed);
        total.store(stepNumber == 0 ? 0.0 : total + reward, relaxed);
        step.store(stepNumber, relaxed);
        isInEpisode.store(!isDone, relaxed);
        turns.store(turns + 1, relaxed);
    }

    /// The number of resets and steps over all episodes.
    std::atomic<std::int64_t> turns = 0;
    std::atomic<std::int64_t> episodes = 0;
    std::atomic<std::int64_t> step = 0;
    /// The sum of this episode's rewards.
    std::atomic<double> total = 0.0;
    std::atomic_bool isInEpisode = false;
};

/// A session's latest turn, for an observer.
struct SessionSnapshot
{
    std::int64_t episode = 0;
    std::int64_t step = 0;
    double total = 0.0;
    /// The action, or the reset's arguments with the seed that was used if that is known.
    Json input;
    /// JSON text. The state is empty if the environment fails to give it.
    std::string result;
    std::string state;
    /// The scores of a Python environment's rubric, if it has run.
    Json rubric = {};
};

/// A session that a client holds, as another thread may see it. The callbacks run on the session's thread,
/// between the client's requests, and never once the session has ended.
class WatchableSession
{
public:
    struct Look
    {
        /// Unset before the first reset.
        std::optional<SessionSnapshot> snapshot;
        std::int64_t turns = 0;
        /// How long the client was kept waiting.
        std::chrono::nanoseconds cost = {};
    };
    using Observer = std::function<bool(SessionSnapshot)>;

    virtual ~WatchableSession() = default;

    virtual const std::string &id() const = 0;
    virtual const SessionProgress &progress() const = 0;
    virtual void look(std::function<void(Look)> done) const = 0;
    /// `observer` gets the latest turn and then each later one, until it returns false.
    virtual void observe(Observer observer) const = 0;
};

using SharedSession = std::shared_ptr<const WatchableSession>;

} // namespace es
