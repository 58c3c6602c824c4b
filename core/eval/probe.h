#pragma once

#include "runsettings.h"

#include "core/base/task.h"
#include "core/client/endpoint.h"
#include "core/episode/secrets.h"

namespace es {

class TaskSet;
struct Target;

/// Opens a session before a run to learn about the environment. It takes no step.
class Probe : public QObject
{
    Q_OBJECT

public:
    struct Findings
    {
        Description description = {};
        Json tools = {};
        /// The first state, if it shows a grid.
        Json scene = {};
        /// The result of the first reset.
        Json result = {};
        QStringList warnings = {};
        /// The settings, with the tasks that their filter has come to.
        RunSettings settings = {};
    };

    /// The secret fields that are found are added to `secrets`, which must outlive the probe.
    Probe(Endpoint endpoint, RunSettings settings, Secrets &secrets, Json manifestTasks = {});

    /// Waits for as long as the server is full.
    Task<Findings> run();

signals:
    void waitingForRoom();

private:
    Task<> trySession();
    /// TaskSet::choose(), without secrets in the tasks.
    Task<TaskRefs> listTasks(TaskSet *set, TaskFilter filter, qint64 most);
    Task<> chooseTasks();
    /// For the tasks of an earlier run, which may since have moved.
    Task<> findTasksAgain();
    Request resetRequest(const Json &arguments) const;
    Task<> reset(std::size_t number);
    Task<> tryAnotherSession();
    Task<Description> openSession(const Description *known);
    std::optional<QString> unrepeatedPart() const;
    QString seedWarning() const;

    const Endpoint m_endpoint;
    Secrets &m_secrets;
    const Json m_manifestTasks;
    Owned<EnvClient> m_client;
    Findings m_findings;
    RunSettings &m_settings = m_findings.settings;
    /// The observations of two resets with the first seed, and perhaps one with the next in a new session.
    std::array<Json, 3> m_resets;
};

/// The environment's name in a run, and in a model's prompt.
QString runTitleOf(const Target &target, const Endpoint &endpoint, const Description &description);

} // namespace es
