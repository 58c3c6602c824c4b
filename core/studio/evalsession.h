#pragma once

#include "core/base/childprocess.h"
#include "core/eval/evaljob.h"
#include "policychoice.h"
#include "runshelf.h"

namespace es {

/// Evaluating the chosen policy on the workspace's target, one run at a time. A run goes on whatever is
/// opened meanwhile, since it has its own copy of the environment.
class EvalSession : public QObject
{
    Q_OBJECT

public:
    EvalSession(Workspace &workspace, PolicyChoice &policy);

    bool hasTarget() const { return m_workspace.target().has_value(); }
    /// Why nothing can be started now.
    std::optional<Error> obstacle() const;

    /// `parameters` are added to the policy's.
    void start(const Json &parameters);
    /// The run on show, if it lacks episodes. A model's limits are those that are chosen now.
    void resume();
    /// A run that calls a model waits for this, after asked().
    void approve();
    /// Finds out what that run would send the model first, and goes on waiting.
    void preview();
    void cancel();

    /// The envctl command that does what start() would.
    Result<Command> command(const Json &parameters) const;

    /// The parameters of a run of that policy for which nothing else is given. It may read a recording.
    static Json usualParameters(const PolicySettings &policy);

    bool isBusy() const { return m_job || m_awaitsKey; }
    /// Null unless it runs.
    const EvalJob *job() const { return m_job.get(); }
    /// Why the last run did not begin, or did not finish.
    const std::optional<Error> &problem() const { return m_problem; }
    void setProblem(const std::optional<Error> &problem);

    RunShelf &shelf() { return m_shelf; }

signals:
    void changed();
    /// The run would call a model that often. Nothing starts before approve().
    void asked(const QString &size);
    void previewed(const QString &text);
    void finished();

private:
    /// Empty if there is none.
    QString openTarget() const;
    void showLatestRun();
    Json allParameters(const Json &parameters) const;
    void launch(const Result<RunSettings> &settings, const QString &resumedFolder);
    void startWithKey(const EvalRequest &request);
    void startJob(const EvalRequest &request);

    Workspace &m_workspace;
    PolicyChoice &m_policy;
    RunShelf m_shelf{m_workspace};
    Owned<EvalJob> m_job;
    std::optional<EvalRequest> m_proposed;
    bool m_awaitsKey = false;
    /// So that a start which was cancelled does not take the place of a later one when its key comes.
    int m_starts = 0;
    /// The target whose latest run has been put on show.
    QString m_followedTarget;
    std::optional<Error> m_problem;
    /// The problem is an obstacle(), and goes when that does.
    bool m_isObstructed = false;
};

} // namespace es
