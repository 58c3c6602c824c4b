#pragma once

#include "core/base/json.h"
#include "core/project/target.h"

namespace es {

/// The Inspect task that we write for an environment: resources/inspect/task_template.py with its settings.
struct TaskFile
{
    /// Uses the `parameters` that are settings of the task. The built-in echo gets the example task.
    static TaskFile make(const Target &target, const Json &parameters);

    /// The values that a generated task uses for parameters that are not given.
    struct Defaults
    {
        bool hasExampleRows = false;
        /// Empty means one episode for every row.
        std::optional<int> episodes = {};
        int seed = 0;
        int maxSteps = 0;
    };
    static Defaults defaultsFor(const std::optional<Target> &target, bool hasRows);

    /// Refuses to overwrite a file with other content, which may be somebody's work.
    Result<> writeTo(const QString &path) const;
    /// Returns the path of the written file.
    Result<QString> writeToCache() const;

    /// A name for the file.
    QString name;
    QString text;
};

} // namespace es
