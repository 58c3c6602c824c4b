#pragma once

#include "core/base/json.h"

namespace es {

/// The split that every environment has. Its tasks' ids are seeds.
inline constexpr const char *seedSplit = "seeds";

/// One task of an environment.
struct TaskRef
{
    /// Takes the id from the task's own fields, or else uses `index`.
    static TaskRef of(const QString &split, qint64 index, Json task);
    static TaskRef ofSeed(std::uint64_t seed);

    /// {"split", "id", "reset", "task"}, as `envctl tasks --json` prints it.
    Json toJson() const;
    /// {"split", "id"}. Episodes and exports hold only this, since a task's fields may include its answer.
    Json label() const;
    /// The question or description, on one line. Empty if the task has none.
    QString text() const;
    /// False if the id comes from the task's position, and so passes to another task when the list changes.
    bool hasOwnId() const;
    /// "ID@HASH", which names the task only while it has this content.
    QString pinnedId() const;
    /// Whether `other`, which has the same id in another listing, is the same task.
    bool isSameAs(const TaskRef &other) const;

    QString split = {};
    QString id = {};
    /// The position in the split, from 0.
    qint64 index = 0;
    /// The reset arguments that select the task. Null until they are known.
    Json reset = {};
    /// The task as the environment lists it.
    Json task = {};
};

using TaskRefs = std::vector<TaskRef>;

/// The tasks that a user has asked for.
struct TaskFilter
{
    /// Reads a JSONL file of tasks, as `envctl tasks --json` and `envctl runs tasks` write them. If `split`
    /// is not empty, tasks of other splits are skipped.
    static Result<TaskFilter> read(const QString &path, const QString &split);

    bool isEmpty() const { return split.isEmpty() && ids.isEmpty(); }

    /// Empty for any split.
    QString split = {};
    /// Empty for every task.
    QStringList ids = {};
};

/// The name of the task's member that holds its id. Empty if it has none.
std::string idFieldOf(const Json &task);

} // namespace es
