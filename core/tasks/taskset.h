#pragma once

#include "selection.h"

#include "core/client/endpoint.h"
#include "core/client/httpclient.h"

namespace es {

/// The tasks of a running environment. Call find() or choose() first.
class TaskSet
{
public:
    struct Split
    {
        QString name;
        qint64 count = 0;
    };

    /// `manifestTasks` is what manifestTasksOf() gives.
    TaskSet(const Endpoint &endpoint, Description description, Json manifestTasks);

    /// Looks in OpenEnv's task API, a /tasks route, the manifest, the reset's schema and the source, and
    /// takes the first that has tasks. Nothing is reset.
    Task<> find();
    /// Empty if the environment has no tasks.
    const std::vector<Split> &splits() const { return m_splits; }

    /// The tasks from `start` on, at most one page of them. Their `reset` is null until confirm() succeeds.
    Task<TaskRefs> readPage(Split split, qint64 start, qint64 most = limits::tasks);
    /// Reads at most `most` of the tasks that `filter` names, in its order. An unknown name is an error.
    Task<TaskRefs> read(TaskFilter filter, qint64 most = limits::tasks);

    /// Finds the reset arguments that select a task: see confirmSelector().
    Task<> confirm(EnvClient *client, Request base);
    const std::optional<TaskSelection> &selection() const { return m_selection; }

    /// find(), confirm() and read(), for a command that is to play the tasks.
    Task<TaskRefs> choose(TaskFilter filter, EnvClient *client, Request base, qint64 most = limits::tasks);
    /// Chooses the first of those tasks, and adds the arguments that select it to `reset`.
    Task<TaskRef> chooseFirst(TaskFilter filter, EnvClient *client, Request *reset);

private:
    Task<> findTaskApi(QString path);
    /// Gives null if the server does not have the route. A null `body` makes it a GET.
    Task<Json> request(QString path, Json body = {});
    Task<Json> fetchRows(Split split, qint64 start, qint64 stop);
    Task<TaskRefs> readRange(Split split, qint64 start, qint64 stop);

    /// Null unless the environment runs in this process.
    const SharedEnvironment m_environment;
    const QUrl m_url;
    const std::chrono::milliseconds m_timeout;
    const Description m_description;
    const Json m_manifestTasks;
    HttpClient m_http;

    /// "/NAME". Empty unless the tasks come from the task API.
    QString m_apiPath;
    /// The tasks of any other source.
    TaskRefs m_listed;
    std::vector<Split> m_splits;
    std::optional<TaskSelection> m_selection;
};

} // namespace es
