#include "tasklisting.h"

#include "core/base/text.h"
#include "core/client/plainapi.h"
#include "core/episode/fieldpath.h"
#include "core/project/yamlfile.h"
#include "core/schema/schema.h"

#include <QSet>

namespace es {

Json manifestTasksOf(const Target &target)
{
    const std::optional<Project> project = target.readProject();
    if (!project)
        return nullptr;
    return YamlValue::read(project->manifestPath)
        .map([](const YamlValue &manifest) { return manifest["tasks"].toJson(); })
        .value_or(nullptr);
}

Json resetArgumentsOf(const Description &description)
{
    Json arguments = Json::object();
    for (const auto &[name, schema] : membersOf(valueAt(description.schemas, "/reset/properties")))
        arguments[name] = schema;
    for (const auto &entry : membersOf(valueAt(description.routes, "/reset/parameters")))
        arguments[entry.first] = member(valueAt(description.schemas, "/query/properties"), entry.first);
    return arguments;
}

Json taskChoicesOf(const Description &description)
{
    const Json arguments = resetArgumentsOf(description);
    for (const char *part : {"reset", "query"}) {
        const SchemaDocument schema = SchemaDocument::compileOrOpen(member(description.schemas, part));
        for (const Schema::Property &property : schema.root().shape().properties) {
            std::vector<Json> choices = property.schema->shape().choices.value_or(std::vector<Json>());
            std::erase_if(choices, std::mem_fn(&Json::is_null));
            if (choices.size() > 1 && isTaskName(property.name) && hasMember(arguments, property.name))
                return choices;
        }
    }
    return nullptr;
}

TaskRefs tasksListedIn(const Json &listing)
{
    if (hasMember(listing, "tasks"))
        return tasksListedIn(listing["tasks"]);
    Json::array_t rows;
    for (const Json &item : itemsOf(listing)) {
        if (item.is_object() || item.is_string() || item.is_number_integer())
            rows.push_back(item.is_object() ? item : Json{{"id", item}});
    }
    const auto describesTask = [](const Json &value) { return value.is_object() || value.is_string(); };
    // One text alone is rather an error message.
    if (listing.is_object() && listing.size() > 1 && std::ranges::all_of(listing, describesTask)) {
        for (const auto &[id, details] : membersOf(listing)) {
            Json &row = rows.emplace_back(Json{{"id", id}});
            row.update(details.is_object() ? details : Json{{"description", details}});
        }
    }
    TaskRefs tasks;
    QHash<QString, qint64> counts;
    for (Json &row : rows) {
        const QString named = textOf(member(row, "split"));
        const QString split = named.isEmpty() ? QString("default") : named;
        tasks.push_back(TaskRef::of(split, counts[split]++, std::move(row)));
    }
    makeIdsUnique(tasks);
    return tasks;
}

void makeIdsUnique(TaskRefs &tasks)
{
    QSet<std::pair<QString, QString>> taken;
    for (TaskRef &task : tasks) {
        while (taken.contains({task.split, task.id}))
            task.id += compose("#%1", task.index);
        taken.insert({task.split, task.id});
    }
}

} // namespace es
