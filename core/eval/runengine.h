#pragma once

#include "evalrun.h"
#include "probe.h"
#include "rolloutworker.h"
#include "runplan.h"

#include <QFile>
#include <QLockFile>

namespace es {

/// Plays a run's episodes on the thread that makes it, and writes each to the run's folder as it ends.
class RunEngine : public QObject, private RolloutWorker::EpisodeQueue
{
public:
    /// Called on the engine's thread.
    struct Listener
    {
        /// The run as it was before, which the engine no longer touches.
        std::function<void(SharedRun)> begun;
        /// About ten times a second. `steps` is since the last call.
        std::function<void(std::vector<Outcome>, qint64 steps, bool isWaitingForRoom)> progressed;
        /// A server at an address has said which model it has.
        std::function<void(QString)> modelNamed;
        /// Something that the scores must be read with, such as a setting that the model has refused.
        std::function<void(QString)> warned;
        std::function<void(QString)> previewed;
        std::function<void(QString)> logged;
        std::function<void(Result<>)> ended;
    };

    RunEngine(RunPlan request, Endpoint endpoint, Listener listener);
    /// Reports what has ended, and drops what has not.
    ~RunEngine() override;

private:
    Result<> begin(const Probe::Findings &findings);
    void describeRun(const Probe::Findings &findings);
    Result<SharedRun> reopenRun();
    Result<SharedRun> createRun();
    Result<> lockFolder();
    void startWorkers(qint64 most);
    void report();

    std::optional<qint64> deal() override;
    bool takeBack(qint64 episode) override;
    void take(Outcome outcome, std::string_view more) override;
    void stop(const Error &reason) override;
    bool hasStopped() const override { return m_hasStopped; }
    bool isRestarting() const override { return m_endpoint.isRestarting && *m_endpoint.isRestarting; }
    void noteWaiting(bool isWaiting) override { m_waitingWorkers += isWaiting ? 1 : -1; }
    void noteStep() override { ++m_steps; }
    void noteIdle() override;

    RunPlan m_request;
    const Endpoint m_endpoint;
    const Listener m_listener;
    const std::shared_ptr<Secrets> m_secrets = std::make_shared<Secrets>(m_request.secrets);
    Probe m_probe;
    RunHeader m_header;
    std::optional<QLockFile> m_lock;
    QFile m_outcomes;
    PreparedPolicy m_policy;

    /// The next one is at the back.
    std::vector<int> m_toPlay;
    /// Those that were under way when a project crashed. Played one at a time, they show which is to blame.
    std::vector<int> m_suspects;
    std::vector<std::unique_ptr<RolloutWorker>> m_workers;
    qint64 m_busyWorkers = 0;
    qint64 m_waitingWorkers = 0;
    int m_lossesInARow = 0;
    bool m_hasStopped = false;

    QTimer m_pace{this};
    std::vector<Outcome> m_unreported;
    qint64 m_steps = 0;
    TaskSlot m_probing{this};
};

} // namespace es
