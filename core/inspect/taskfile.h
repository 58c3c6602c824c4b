#pragma once

#include "core/base/json.h"
#include "core/project/target.h"

namespace es {

/// The Inspect task that we write for an environment: resources/inspect/task_template.py with its settings.
struct TaskFile
{
    /// Takes the `parameters` that are settings of the task. For the built-in echo, it is the example.
    static TaskFile make(const Target &target, const Json &parameters);

    /// What such a task uses for a parameter that is not given.
    struct Defaults
    {
        bool hasExampleRows = false;
        /// Nothing for every row.
        std::optional<int> episodes = {};
        int seed = 0;
        int maxSteps = 0;
    };
    static Defaults defaultsFor(const std::optional<Target> &target, bool hasRows);

    /// Refuses a file with other content, which may be somebody's work.
    Result<> writeTo(const QString &path) const;
    /// Gives its path.
    Result<QString> writeToCache() const;

    /// A name for the file.
    QString name;
    QString text;
};

} // namespace es
