#pragma once

#include "evalrun.h"
#include "probe.h"
#include "regrader.h"
#include "rolloutworker.h"
#include "runplan.h"

#include <QFile>
#include <QLockFile>

namespace es {

/// Plays a run's episodes on the thread that makes it, and writes each to the run's folder as it ends.
class RunEngine : public QObject, private RolloutWorker::EpisodeQueue
{
public:
    /// All callbacks run on the engine's thread.
    struct Listener
    {
        /// Receives the run as it was before this engine played. The engine no longer touches that object.
        std::function<void(SharedRun)> begun;
        /// Called about ten times a second. `steps` counts the steps since the last call.
        std::function<void(std::vector<Outcome>, qint64 steps, bool isWaitingForRoom)> progressed;
        /// A server at an address has said which model it has.
        std::function<void(QString)> modelNamed;
        /// Receives a caveat to the scores, such as a setting that the model has refused.
        std::function<void(QString)> warned;
        std::function<void(QString)> previewed;
        std::function<void(QString)> logged;
        std::function<void(Result<>)> ended;
    };

    RunEngine(RunPlan plan, Endpoint endpoint, Listener listener);
    /// Reports the episodes that have ended, and drops those in progress.
    ~RunEngine() override;

private:
    Result<> begin(const Probe::Findings &findings);
    void describeRun(const Probe::Findings &findings);
    Result<SharedRun> reopenRun();
    Result<SharedRun> createRun();
    Result<PreparedPolicy> prepareRegrade(const EnvSpec &envSpec);
    Result<> lockFolder();
    void startWorkers(qint64 most);
    void report();

    std::optional<qint64> next() override;
    bool takeBack(qint64 episode) override;
    void take(Outcome outcome, std::string_view more) override;
    void stop(const Error &reason) override;
    bool hasStopped() const override { return m_hasStopped; }
    bool isRestarting() const override { return m_endpoint.isRestarting && *m_endpoint.isRestarting; }
    void noteWaiting(bool isWaiting) override { m_waitingWorkers += isWaiting ? 1 : -1; }
    void noteStep() override { ++m_steps; }
    void noteIdle() override;

    RunPlan m_plan;
    const Endpoint m_endpoint;
    const Listener m_listener;
    const std::shared_ptr<Secrets> m_secrets = std::make_shared<Secrets>(m_plan.secrets);
    Probe m_probe;
    RunHeader m_header;
    std::optional<QLockFile> m_lock;
    QFile m_outcomes;
    /// Null unless the plan is a regrade.
    std::unique_ptr<Regrader> m_regrader;
    PreparedPolicy m_policy;

    /// The episodes still to play. The next one is at the back.
    std::vector<int> m_toPlay;
    /// Episodes in progress when a project crashed. They are replayed one at a time to find the cause.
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
