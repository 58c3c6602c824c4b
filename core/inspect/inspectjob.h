#pragma once

#include "driverjob.h"
#include "inspectlog.h"
#include "inspectplan.h"

#include "core/runner/runningtarget.h"

namespace es {

/// Gets logs: by serving the target and running Inspect, or from a file.
class InspectJob : public Job
{
public:
    /// Runs the plan. The job fails if a task fails, but the task's log is still available.
    InspectJob(InspectPlan plan, QObject *parent);
    /// Opens a log, whatever its status. `python` is as in InspectPlan, and is run only for an .eval file.
    InspectJob(QString logPath, const QString &python, QObject *parent);

    /// logs() and result() are valid once the job has ended.
    const std::vector<InspectLog> &logs() const { return m_logs; }
    /// OpenEnv's EvalResult.
    Json result() const;

protected:
    Task<> run() override;

private:
    Task<> evaluate(std::stop_token stop);
    QProcessEnvironment variablesForTask() const;
    Task<> drive(Json request, QProcessEnvironment variables, std::stop_token stop);
    Task<> readLogs(QStringList paths);

    InspectPlan m_plan;
    const QString m_logPath;
    /// Never started for a task that has no target, and then only holds the secrets.
    RunningTarget m_target{m_plan.spec, this};
    std::optional<DriverJob> m_driver;
    std::vector<InspectLog> m_logs;
};

} // namespace es
