#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"

#include <optional>
#include <vector>

namespace es {

/// A change that needs no judgement. It is worked out from the files as they are when it is shown or made.
struct Fix
{
    struct Edit
    {
        /// The file need not exist.
        QString path;
        /// On text whose lines end in "\n". The file keeps its own line ends and encoding.
        std::function<Result<QString>(const QString &)> change;
    };

    /// The lines that it would change, or what its command would do. `done` is dropped with `context`.
    void preview(QObject *context, const Callback<QString> &done) const;
    void apply(QObject *context, const Callback<> &done) const;

    /// "Set app_port to 8000".
    QString title;
    std::vector<Edit> edits = {};
    /// Instead of edits. It must take --dry-run, and may run the project's code.
    std::optional<Command> command = {};
};

} // namespace es
