#include "taskref.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/episode/journal.h"

namespace es {

std::string idFieldOf(const Json &task)
{
    for (const char *name : {"id", "task_id", "task_name", "key", "slug", "name"}) {
        if (const Json &id = member(task, name); id.is_number_integer() || !textOf(id).isEmpty())
            return name;
    }
    return {};
}

TaskRef TaskRef::of(const QString &split, qint64 index, Json task)
{
    const std::string field = idFieldOf(task);
    const QString id = field.empty() ? toQString(index) : plainText(task[field]);
    return {split, id, index, nullptr, std::move(task)};
}

TaskRef TaskRef::ofSeed(std::uint64_t seed)
{
    return {seedSplit, toQString(seed), static_cast<qint64>(seed), Json::object(), Json::object()};
}

Json TaskRef::label() const
{
    return {{"split", split.toStdString()}, {"id", id.toStdString()}};
}

Json TaskRef::toJson() const
{
    Json json = label();
    json["reset"] = reset;
    json["task"] = task;
    return json;
}

QString TaskRef::text() const
{
    for (const char *name : {"question", "prompt", "problem", "instruction", "goal", "description",
                             "objective", "query", "input", "text", "title", "name"}) {
        const Json &value = member(task, name);
        // A prompt may be a list of chat messages.
        const QString found =
            textOf(value.is_array() && !value.empty() ? member(value.back(), "content") : value);
        if (!found.isEmpty() && found != id)
            return found.simplified();
    }
    return textOf(task).simplified();
}

bool TaskRef::hasOwnId() const
{
    const std::string field = idFieldOf(task);
    return split == seedSplit || (!field.empty() && plainText(member(task, field)) == id);
}

QString TaskRef::pinnedId() const
{
    return id + '@' + shortHash(QByteArray::fromStdString(dumpJson(task)));
}

bool TaskRef::isSameAs(const TaskRef &other) const
{
    return split == other.split
           && ((hasOwnId() && other.hasOwnId()) || sameJson(task, other.task)
               || (!text().isEmpty() && text() == other.text()));
}

Result<TaskFilter> TaskFilter::read(const QString &path, const QString &split)
{
    Journal lines;
    ES_RETURN_IF_FAILED(lines.open(path));
    Result<TaskFilter> filter = TaskFilter{split};
    lines.forEachLine([&](std::string_view text, Journal::Span, qint64 number) {
        const Json line = parseJson(text).value_or(nullptr);
        const Json &id = member(line, "id");
        const QString own = textOf(member(line, "split"));
        if (!id.is_string() && !id.is_number_integer())
            filter = fail(ErrorCode::InvalidInput, R"(This line is not a JSON object with an "id".)",
                          "\"envctl tasks --json\" prints the form.", compose("%1:%2", path, number));
        else if (split.isEmpty() && !filter->ids.isEmpty() && own != filter->split)
            filter = fail(ErrorCode::Usage, "The file has tasks of more than one split.",
                          "Choose one with --split.", compose("%1:%2", path, number));
        else if (split.isEmpty() || own.isEmpty() || own == split) {
            filter->split = split.isEmpty() ? own : split;
            const TaskRef task{.split = own, .id = plainText(id), .task = member(line, "task")};
            filter->ids.append(hasMember(line, "reset") && !task.task.is_null() && !task.hasOwnId()
                                   ? task.pinnedId()
                                   : task.id);
        }
        return filter.has_value();
    });
    if (filter && filter->ids.isEmpty())
        return fail(ErrorCode::InvalidInput,
                    split.isEmpty() ? "The file has no task."
                                    : compose("The file has no task of the split %1.", split),
                    {}, path);
    return filter;
}

} // namespace es
