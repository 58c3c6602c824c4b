#pragma once

#include "evalrun.h"
#include "fingerprint.h"
#include "runplan.h"

#include "core/base/job.h"
#include "core/base/mailbox.h"
#include "core/runner/runningtarget.h"

#include <QElapsedTimer>
#include <QThread>

namespace es {

/// Starts a copy of the target, plays a run on it from a thread of its own, and stops the copy again.
/// Whatever ends it, the run's folder holds every episode that had ended.
class EvalJob : public Job
{
    Q_OBJECT

public:
    EvalJob(RunPlan plan, QObject *parent);
    ~EvalJob() override;

    /// Null until the target has answered and the policy is ready.
    const SharedRun &played() const { return m_run; }
    bool isWaitingForRoom() const { return m_isWaitingForRoom; }
    /// "40 of 100 episodes, 4,210 steps in 80 s, about 2 min left".
    QString progressText() const;
    /// The last line of the log that is the run's or the policy's, and not the environment's own output.
    const QString &remark() const { return m_remark; }

    /// What the environment did to its private copy of the project. Known once the job has ended.
    const FileChanges &fileChanges() const { return m_target.fileChanges(); }

    /// For a request that is a preview: what the model would be sent first.
    const QString &preview() const { return m_preview; }

signals:
    void begun();
    /// The `episodes` have been added to the run.
    void episodesEnded(const std::vector<qint64> &episodes);

protected:
    Task<> run() override;

private:
    Task<> play(std::stop_token stop);
    /// Restarts a crashed project, if that gives the same environment.
    bool restartAfter(const Error &error);
    void takeProgress(const std::vector<Outcome> &outcomes, qint64 steps, bool isWaitingForRoom);
    void saveHeader() const;
    void logRemark(const QString &line);
    Task<> saveScores();

    const RunPlan m_plan;
    RunningTarget m_target{m_plan, this};
    const std::shared_ptr<std::atomic_bool> m_isRestarting = std::make_shared<std::atomic_bool>();
    InputFiles m_inputs{m_plan.target.manifestFolder()};
    QString m_preview;
    std::unique_ptr<QThread> m_thread;
    Mailbox m_mailbox{this};
    SharedRun m_run;

    QString m_remark;
    bool m_isWaitingForRoom = false;
    QElapsedTimer m_clock;
    qint64 m_seconds = 0;
    qint64 m_steps = 0;
    qint64 m_ended = 0;
};

} // namespace es
