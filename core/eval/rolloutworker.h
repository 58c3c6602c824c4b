#pragma once

#include "outcome.h"
#include "tracker.h"
#include "trajectorywriter.h"

#include "core/policy/policy.h"

#include <QElapsedTimer>

namespace es {

/// One policy on one session, playing whichever episodes it is dealt.
class RolloutWorker : public QObject
{
public:
    /// Must outlive its workers.
    class EpisodeQueue
    {
    public:
        /// Nothing once all have been dealt.
        virtual std::optional<qint64> deal() = 0;
        /// For a worker that finds the server full. False if no other is playing, which could take the
        /// episode.
        virtual bool takeBack(qint64 episode) = 0;
        /// `more` is as TrajectoryWriter::finish() gives it.
        virtual void take(Outcome outcome, std::string_view more) = 0;
        /// No worker goes on after this.
        virtual void stop(const Error &reason) = 0;
        virtual bool hasStopped() const = 0;
        virtual bool isRestarting() const = 0;
        virtual void noteWaiting(bool isWaiting) = 0;
        virtual void noteStep() = 0;
        virtual void noteIdle() = 0;

    protected:
        ~EpisodeQueue() = default;
    };

    /// `header` must outlive it.
    RolloutWorker(EpisodeQueue &queue, const RunHeader &header, std::unique_ptr<TrajectoryWriter> writer,
                  std::unique_ptr<Policy> policy);

    /// Tells the queue what an episode that is under way has cost.
    void abandon();

private:
    enum class Stage { Deal, Open, Reset, Choose, Step };

    /// Goes on in a loop for as long as answers come at once, which would otherwise fill the stack.
    void goTo(Stage stage);
    void perform();
    void retire();
    void reopenAfter(std::chrono::milliseconds wait);
    void onBegun(const Result<> &begun);
    void onChosen(Result<Policy::Choice> choice);
    void onStepped(const Result<> &stepped);
    Result<> takeReward();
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

    Stage m_stage = Stage::Deal;
    bool m_isLooping = false;
    bool m_isDue = false;
    bool m_isWaiting = false;
    Backoff m_backoff = Backoff::forFullServer();
    int m_failedOpenings = 0;

    /// The policy's note is about this episode.
    bool m_hasBegun = false;
    Outcome m_outcome;
    Json m_action;
    std::size_t m_mark = 0;
    long double m_total = 0;
    double m_largestReward = 0;
    QElapsedTimer m_clock;
};

} // namespace es
