#include "runtasks.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/episode/journal.h"
#include "core/episode/linescanner.h"

namespace es {

Result<TaskRefs> readRunTasks(const QString &folder, qint64 count)
{
    const QString path = folder + "/tasks.jsonl";
    Journal lines;
    ES_RETURN_IF_FAILED(lines.open(path));
    TaskRefs tasks;
    lines.forEachLine([&](std::string_view text, Journal::Span, qint64) {
        Json line = parseJson(text, lineNesting).value_or(nullptr);
        if (!member(line, "reset").is_object() || !member(line, "index").is_number_integer()
            || line["index"] < 0)
            return false;
        tasks.push_back({textOf(member(line, "split")), textOf(member(line, "id")),
                         line["index"].get<qint64>(), std::move(line["reset"]), member(line, "task")});
        return std::ssize(tasks) < count;
    });
    if (std::ssize(tasks) < count)
        return fail(ErrorCode::InvalidInput,
                    compose("The run has %1, and task %2 is missing or damaged.", counted(count, "task"),
                            tasks.size() + 1),
                    "Restore the file, or start a new run.", path);
    return tasks;
}

Result<> writeRunTasks(const QString &folder, const TaskRefs &tasks)
{
    return writeFileInPieces(folder + "/tasks.jsonl", [&](const ByteSink &write) {
        for (const TaskRef &task : tasks) {
            Json line = task.toJson();
            line["index"] = task.index;
            write(QByteArray::fromStdString(dumpJson(line) + '\n'));
        }
    });
}

Result<> requireSameTasks(const TaskRefs &earlier, const TaskRefs &later)
{
    const auto isSame = [](const TaskRef &one, const TaskRef &other) {
        return one.index == other.index && sameJson(one.toJson(), other.toJson());
    };
    const auto changed = std::ranges::mismatch(earlier, later, isSame).in1;
    if (changed == earlier.end())
        return {};
    return fail(ErrorCode::Mismatch, compose("The task %1 has changed, or has moved.", changed->id),
                "The run's episodes would not belong together. Undo the change, or start a new run.");
}

Result<> followTasks(TaskRefs &stored, const TaskRefs &listed)
{
    // The keys that identify a task, the most reliable first. An empty or shared key is not used.
    const auto keysOf = [](const TaskRef &task) {
        const std::string field = idFieldOf(task.task);
        const QString content = jsonText(task.task);
        return std::array{compose("%1 %2", task.index, content), content,
                          field.empty() ? QString() : plainText(member(task.task, field)),
                          task.hasOwnId() ? QString() : task.text()};
    };
    std::array<QMultiHash<QString, const TaskRef *>, 4> byKey;
    for (const TaskRef &task : listed) {
        const auto keys = keysOf(task);
        for (std::size_t kind = 0; kind < keys.size(); ++kind)
            byKey.at(kind).insert(keys.at(kind), &task);
    }
    for (TaskRef &task : stored) {
        if (task.split != listed.front().split)
            continue;
        const auto keys = keysOf(task);
        const TaskRef *found = nullptr;
        for (std::size_t kind = 0; kind < keys.size() && !found; ++kind) {
            if (!keys.at(kind).isEmpty() && byKey.at(kind).count(keys.at(kind)) == 1)
                found = byKey.at(kind).value(keys.at(kind));
        }
        if (!found)
            return fail(ErrorCode::NotFound,
                        compose("The split %1 no longer has the run's task %2.", task.split, task.id),
                        "Put the task back, or start a new run.");
        task.reset = found->reset;
        task.task = found->task;
    }
    return {};
}

} // namespace es
