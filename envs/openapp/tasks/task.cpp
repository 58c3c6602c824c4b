#include "task.h"

#include "posing.h"

#include "core/base/files.h"
#include "core/base/text.h"

// The linker drops a resource from an archive unless something refers to it, outside every namespace.
static void linkTaskResources()
{
    Q_INIT_RESOURCE(openapp_tasks);
}

namespace es::openapp {

QString builtInTasksText()
{
    linkTaskResources();
    return skimText(":/openapp_tasks/builtin.yaml");
}

Result<Goal> Goal::pose(const Task &task, const Scene &scene, std::uint64_t seed)
{
    Result<tasks::Posed> posed = tasks::pose(task, scene, seed);
    if (!posed) {
        return fail(
            ErrorCode::InvalidInput,
            compose("The task %1 cannot be set with seed %2. %3", task.name, seed, posed.error().message),
            posed.error().hint, task.place);
    }
    Goal goal;
    goal.m_text = posed->text;
    goal.m_wanted = std::make_shared<const tasks::WantedState>(std::move(posed->wanted));
    return goal;
}

Verdict Goal::judge(const Json &state, const QString &path) const
{
    return m_wanted ? m_wanted->judge(state, path) : Verdict();
}

} // namespace es::openapp
