#pragma once

#include "recordfile.h"

namespace es {

/// A user's own tasks, as the lines of the template's tasks.jsonl.
struct ImportedTasks
{
    struct Source
    {
        /// Empty for the template's sample tasks.
        QString path = {};
        /// The columns or keys to use. An empty one is found by its name.
        QString questionField = {};
        QString answerField = {};
    };

    static Result<ImportedTasks> read(const Source &source);

    /// Each has an id, a split, a question and an answer. Never empty.
    Json::array_t tasks;
    /// Sentences that tell the user which fields were used, and how.
    QStringList notes;
};

} // namespace es
