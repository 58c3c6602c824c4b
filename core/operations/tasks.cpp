#include "tasks.h"

#include "targetfields.h"

#include "core/base/waiting.h"
#include "core/tasks/tasklisting.h"
#include "core/tasks/taskset.h"

namespace es {

Fields fieldsOf(TasksRequest &request)
{
    return Fields{targetField(request, "Any target; the current folder by default"),
                  numberField("-n,--limit", request.most, {1, limits::tasks}, "List only this many")}
           + taskFilterFields(request.filter) + connectionFields(request) + Fields{targetRule(request)};
}

TasksJob::TasksJob(TasksRequest request, QObject *parent) : Job(parent), m_request(std::move(request)) {}

Task<> TasksJob::run()
{
    return m_target.use(RunPurpose::Sampling, stopToken(),
                        [this](const std::stop_token &stop) { return untilStopped(stop, list()); });
}

Task<> TasksJob::list()
{
    const Owned<EnvClient> client = m_target.createClient(nullptr);
    ES_TRY_VALUE(const EpisodeHeader header, m_target.openSession(client.get()));
    TaskSet set(m_target.endpoint(), header.description, manifestTasksOf(m_request.target));
    ES_TRY(set.find());
    if (set.splits().empty() && m_request.filter.isEmpty())
        co_return {};
    Result<> confirmed;
    if (!set.splits().empty()) {
        ES_AWAIT(confirmed, set.confirm(client.get(), {Request::Kind::Reset}));
    }
    ES_TRY_VALUE(m_tasks, set.read(m_request.filter, m_request.most));
    for (TaskRef &task : m_tasks)
        m_target.secrets()->scrub(task.task);
    for (const QString &warning : set.selection().value_or(TaskSelection()).warnings)
        log("warning: " + m_target.secrets()->scrubbed(warning));
    co_return confirmed;
}

} // namespace es
