#pragma once

#include "outcome.h"
#include "tracker.h"
#include "trajectorywriter.h"

#include "core/policy/policy.h"

#include <QElapsedTimer>

namespace es {

/// Runs one policy on one session, playing the episodes that it takes from the queue.
class RolloutWorker : public QObject
{
public:
    /// Hands out episodes and collects their outcomes. It must outlive its workers.
    class EpisodeQueue
    {
    public:
        /// Returns the next episode to play, or nothing if none is left.
        virtual std::optional<qint64> next() = 0;
        /// Requeues the episode of a worker that finds the server full. Returns false if no other worker is
        /// playing that could take it.
        virtual bool takeBack(qint64 episode) = 0;
        /// `more` is as TrajectoryWriter::finish() gives it.
        virtual void take(Outcome outcome, std::string_view more) = 0;
        /// Stops all workers.
        virtual void stop(const Error &reason) = 0;
        virtual bool hasStopped() const = 0;
        virtual bool isRestarting() const = 0;
        virtual void noteWaiting(bool isWaiting) = 0;
        virtual void noteStep() = 0;
        virtual void noteIdle() = 0;

    protected:
        ~EpisodeQueue() = default;
    };

    /// `header` must outlive the worker.
    RolloutWorker(EpisodeQueue &queue, const RunHeader &header, std::unique_ptr<TrajectoryWriter> writer,
                  std::unique_ptr<Policy> policy);

    /// Reports the cost of the episode in progress to the queue.
    void abandon();

private:
    enum class Stage { Next, Open, Reset, Choose, Step };

    /// Loops while answers arrive synchronously, since recursion would overflow the stack.
    void goTo(Stage stage);
    void perform();
    void retire();
    void reopenAfter(std::chrono::milliseconds wait);
    void onBegun(const Result<> &begun);
    void onChosen(Result<Policy::Choice> choice);
    void onStepped(const Result<> &stepped);
    Result<> takeReward();
    void takeRewardParts();
    void goOn();
    void addCosts();
    void setWaiting(bool isWaiting);
    void end(Outcome::End end, const Error &error = {});

    EpisodeQueue &m_queue;
    const RunSettings &m_settings;
    const bool m_takesSeed;
    const RewardRules &m_rewards;
    const std::unique_ptr<EpisodeTracker> m_tracker;
    const std::unique_ptr<TrajectoryWriter> m_writer;
    const std::unique_ptr<Policy> m_policy;

    Stage m_stage = Stage::Next;
    bool m_isLooping = false;
    bool m_isDue = false;
    bool m_isWaiting = false;
    Backoff m_backoff = Backoff::forFullServer();
    int m_failedOpenings = 0;

    /// The policy has begun this episode, so its note belongs to it.
    bool m_hasBegun = false;
    Outcome m_outcome;
    Json m_resetArguments;
    Json m_action;
    std::size_t m_mark = 0;
    long double m_total = 0;
    double m_largestReward = 0;
    QElapsedTimer m_clock;
};

} // namespace es
