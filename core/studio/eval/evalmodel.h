#pragma once

#include "core/operations/evaluate.h"
#include "policychoice.h"
#include "runstore.h"

namespace es {

/// Evaluating the chosen policy on the open target, one run at a time. A run goes on whatever is
/// opened meanwhile, since it has its own copy of the environment.
class EvalModel : public QObject
{
    Q_OBJECT

public:
    EvalModel(OpenTarget &openTarget, PolicyChoice &policy);

    bool hasTarget() const { return m_openTarget.target().has_value(); }
    /// Why nothing can be started now.
    std::optional<Error> obstacle() const;

    /// `parameters` are added to the policy's.
    void start(const Json &parameters);
    /// Resumes the shown run if it lacks episodes. A model uses the limits that are chosen now.
    void resume();
    /// Plays the shown run's actions on the open target as a new run, and compares the two. No model is
    /// called.
    void regrade();
    /// Starts the run that asked() announced. A run that calls a model waits for this.
    void approve();
    /// Finds out what the run awaiting approval would send the model first. The run keeps waiting.
    void preview();
    void cancel();

    /// The envctl command that does what start() would.
    Result<Command> command(const Json &parameters) const;

    /// The default parameters for a run of `policy`. This may read a recording.
    static Json usualParameters(const PolicySettings &policy);

    bool isBusy() const { return m_job || m_readingKey.isRunning(); }
    /// Null unless a run is in progress.
    const EvalJob *job() const { return m_job.get(); }
    /// Why the last run did not begin, or did not finish.
    const std::optional<Error> &problem() const { return m_problem; }
    void setProblem(const std::optional<Error> &problem);

    OpenTarget &openTarget() const { return m_openTarget; }
    RunStore &store() { return m_store; }

signals:
    void changed();
    /// Asks for approval, with `size` saying how many model calls the run makes. It starts after approve().
    void asked(const QString &size);
    void previewed(const QString &text);
    void finished();

private:
    void showLatestRun();
    Json allParameters(const Json &parameters) const;
    EvalRequest requestFor(const Json &parameters) const;
    /// Shows the obstacle, if there is one.
    bool mayStart();
    void launch(const EvalRequest &request);
    void startWithKey(const RunPlan &request);
    void startJob(const RunPlan &request);

    OpenTarget &m_openTarget;
    PolicyChoice &m_policy;
    RunStore m_store{m_openTarget};
    Owned<EvalJob> m_job;
    std::optional<RunPlan> m_proposed;
    /// The target whose latest run has been put on show.
    QString m_followedTarget;
    std::optional<Error> m_problem;
    /// m_problem came from obstacle(), and is cleared when the obstacle is gone.
    bool m_isObstructed = false;
    TaskSlot m_readingKey{this};
};

} // namespace es
