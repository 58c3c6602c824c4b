#include "selector.h"

#include "tasklisting.h"

#include "core/base/text.h"
#include "core/client/plainapi.h"
#include "core/schema/validator.h"

#include <set>

namespace es {
namespace {

/// The arguments that may select a task. Those that are named after a task come first.
std::vector<std::string> argumentsToTry(const Json &declared, bool takesAny, const Json &task)
{
    std::vector<std::string> names;
    for (const auto &entry : membersOf(declared)) {
        const std::string &name = entry.first;
        if (isTaskName(name) || name == "index"
            || (hasMember(task, name) && name != "seed" && name != "split"))
            names.push_back(name);
    }
    for (const char *name : {"task_id", "task", "task_name"}) {
        if (takesAny && !hasMember(declared, name))
            names.emplace_back(name);
    }
    std::ranges::stable_partition(names, isTaskName);
    std::ranges::stable_partition(names, [](const std::string &name) { return name.starts_with("task"); });
    return names;
}

bool fitsEachTask(const TaskSelector &selector, const TaskRefs &tasks, const Schema *schema)
{
    std::set<std::string> resets;
    return std::ranges::all_of(tasks, [&](const TaskRef &task) {
        const Json reset = selector.resetFor(task);
        return reset.is_object() && resets.insert(dumpJson(reset)).second
               && (!schema || validate(*schema, reset[selector.argument]).empty());
    });
}

/// For tasks such as each city at each difficulty, which no single argument tells apart.
std::optional<TaskSelector> combinedSelector(const Json &declared, const TaskRefs &tasks, bool namesSplit)
{
    std::vector<std::string> shared = argumentsToTry(declared, false, tasks.front().task);
    std::erase_if(shared, [&](const std::string &name) {
        const Json &own = member(tasks.front().task, name);
        return own.is_null() || own.is_structured();
    });
    const auto selectorOf = [namesSplit](const std::string &name) {
        return TaskSelector{name, TaskSelector::Value::Field, name, 0, namesSplit};
    };
    if (shared.size() < 2 || std::ranges::any_of(shared, [&](const std::string &name) {
            return fitsEachTask(selectorOf(name), tasks, nullptr);
        }))
        return std::nullopt;
    TaskSelector selector = selectorOf(shared.front());
    selector.companions.assign(shared.begin() + 1, shared.end());
    return fitsEachTask(selector, tasks, nullptr) ? std::optional(selector) : std::nullopt;
}

} // namespace

Json TaskSelector::resetFor(const TaskRef &task) const
{
    static const QRegularExpression digits("[0-9]{1,9}");
    Json chosen = value == Value::Index ? Json(task.index + firstIndex) : Json();
    if (value == Value::Field)
        chosen = member(task.task, field);
    if (const QRegularExpressionMatch number = digits.match(task.id);
        value == Value::NumberInId && number.hasMatch())
        chosen = number.captured().toInt();
    if (chosen.is_null() || chosen.is_structured())
        return nullptr;
    Json reset = namesSplit ? Json{{"split", task.split.toStdString()}} : Json::object();
    reset[argument] = std::move(chosen);
    for (const std::string &name : companions) {
        if (const Json &own = member(task.task, name); !own.is_null())
            reset[name] = own;
    }
    return reset;
}

std::vector<TaskSelector> likelySelectors(const Description &description, const TaskRefs &tasks,
                                          bool hasTaskApi)
{
    using enum TaskSelector::Value;
    const Json declared = resetArgumentsOf(description);
    const Json &schema = member(description.schemas, "reset");
    const bool takesAny = !hasMember(schema, "properties") || member(schema, "x-open") == true;
    const auto takes = [&](const char *name) { return takesAny || hasMember(declared, name); };
    const bool namesSplit = takes("split") && (hasTaskApi || hasMember(tasks.front().task, "split"));
    const std::array documents{SchemaDocument::compileOrOpen(schema),
                               SchemaDocument::compileOrOpen(member(description.schemas, "query"))};

    std::vector<TaskSelector> selectors;
    if (hasTaskApi && takes("index") && (namesSplit || tasks.front().split == tasks.back().split))
        selectors.push_back({"index", Index, {}, 0, namesSplit});
    if (const std::optional<TaskSelector> combined = combinedSelector(declared, tasks, namesSplit))
        selectors.push_back(*combined);
    for (const std::string &argument : argumentsToTry(declared, takesAny, tasks.front().task)) {
        const Schema *own = documents[0].root().shape().property(argument);
        own = own ? own : documents[1].root().shape().property(argument);
        const auto add = [&](TaskSelector selector) {
            selector.namesSplit = namesSplit;
            const auto isSame = [&](const TaskSelector &other) {
                return other.resetFor(tasks.front()) == selector.resetFor(tasks.front());
            };
            if (fitsEachTask(selector, tasks, own) && std::ranges::none_of(selectors, isSame))
                selectors.push_back(selector);
        };
        add({argument, Field, argument});
        if (!isTaskName(argument) && argument != "index")
            continue;
        for (const std::string &field :
             {idFieldOf(tasks.front().task), std::string("name"), std::string("difficulty")})
            add({argument, Field, field});
        if (!own || std::ranges::count(own->shape().types, JsonType::Integer) == 0)
            continue;
        // Counting from the wrong number would also give different tasks, so the schema decides.
        const bool countsFromOne = own->shape().minimum == Json(1) || own->defaultValue == Json(1);
        if (!toQString(argument).contains(QRegularExpression("index|idx")))
            add({argument, NumberInId});
        add({argument, Index, {}, countsFromOne ? 1 : 0});
    }
    return selectors;
}

} // namespace es
