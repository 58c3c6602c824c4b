#pragma once

#include "driverjob.h"
#include "inspectlog.h"
#include "inspectrequest.h"

namespace es {

/// Gets logs: by serving the target and running Inspect, or from a file.
class InspectJob : public Job
{
public:
    /// Fails if a task did. Its log is there all the same.
    InspectJob(InspectRequest request, QObject *parent);
    /// Opens a log, whatever its status. `python` is as in a request, and is run only for an .eval file.
    InspectJob(QString logPath, const QString &python, QObject *parent);

    const QString &activity() const { return m_activity; }
    /// These two are for when it has ended.
    const std::vector<InspectLog> &logs() const { return m_logs; }
    /// OpenEnv's EvalResult.
    Json result() const;

protected:
    void run() override;
    void interrupt() override;

private:
    Result<> serve();
    void evaluate();
    QProcessEnvironment variablesForTask() const;
    void drive(Json request, const QProcessEnvironment &variables);
    void readLogs(const QStringList &paths);
    /// Stops what is running, and then ends. The first outcome counts.
    void finish(const Result<> &outcome);
    void setActivity(const QString &activity);

    InspectRequest m_request;
    const QString m_logPath;
    Owned<Runner> m_runner;
    Owned<DriverJob> m_driver;
    QString m_activity;
    std::vector<InspectLog> m_logs;
    std::optional<Result<>> m_ending;
    bool m_isStopping = false;
};

} // namespace es
