#pragma once

#include "field.h"

#include "core/base/job.h"
#include "core/runner/runningtarget.h"
#include "core/tasks/taskref.h"

/// envctl tasks: lists an environment's tasks, with the reset arguments that select each.

namespace es {

struct TasksRequest : TargetSpec
{
    static constexpr const char *verb = "tasks";
    TaskFilter filter = {};
    qint64 most = limits::tasks;
};

Fields fieldsOf(TasksRequest &request);

/// If no reset argument selects a task, the job fails and still has the tasks.
class TasksJob : public Job
{
public:
    explicit TasksJob(TasksRequest request, QObject *parent = nullptr);

    const RunningTarget &target() const { return m_target; }
    const TaskRefs &tasks() const { return m_tasks; }

private:
    Task<> run() override;
    Task<> list();

    const TasksRequest m_request;
    RunningTarget m_target{m_request, this};
    TaskRefs m_tasks;
};

} // namespace es
