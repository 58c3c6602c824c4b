#include "resettasks.h"

#include "core/schema/validator.h"
#include "core/shapes/pageactions.h"

namespace es {

ResetTasks ResetTasks::of(const Json &schemas)
{
    ResetTasks tasks;
    if (pictureFlagsOf(schemas).empty())
        return tasks;
    const SchemaDocument reset = SchemaDocument::compileOrOpen(member(schemas, "reset"));
    const Schema *schema = reset.root().shape().property(argument);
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
    return hasMember(arguments, argument) ? member(arguments, argument) : usual;
}

int ResetTasks::indexOf(const Json &task) const
{
    const auto found = std::ranges::find(choices, task);
    return found == choices.end() ? -1 : static_cast<int>(found - choices.begin());
}

Json ResetTasks::withTask(Json arguments, const Json &task) const
{
    if (task == usual)
        arguments.erase(argument);
    else
        arguments[argument] = task;
    return arguments;
}

bool lacksPageTask(const Json &schemas, const Json &reset)
{
    const SchemaDocument schema = SchemaDocument::compileOrOpen(member(schemas, "reset"));
    return !pictureFlagsOf(schemas).empty() && schema.root().shape().property(ResetTasks::argument)
           && ResetTasks::of(schemas).chosenIn(reset).is_null();
}

} // namespace es
