#include "resettasks.h"

#include "core/schema/validator.h"

namespace es {

namespace {

constexpr const char *resetTaskKey = "task_name";

} // namespace

ResetTasks ResetTasks::of(const SchemaDocument &reset)
{
    ResetTasks tasks;
    const Schema *schema = reset.root().shape().property(resetTaskKey);
    if (!schema)
        return tasks;
    tasks.choices = schema->shape().choices.value_or(std::vector<Json>());
    std::erase_if(tasks.choices, std::mem_fn(&Json::is_null));
    if (!tasks.choices.empty() && validate(*schema, nullptr).empty())
        tasks.choices.emplace(tasks.choices.begin());
    tasks.usual = schema->defaultValue.value_or(nullptr);
    return tasks;
}

Json ResetTasks::chosenIn(const Json &arguments) const
{
    return hasMember(arguments, resetTaskKey) ? member(arguments, resetTaskKey) : usual;
}

Json ResetTasks::withTask(Json arguments, const Json &task) const
{
    if (task == usual)
        arguments.erase(resetTaskKey);
    else
        arguments[resetTaskKey] = task;
    return arguments;
}

} // namespace es
