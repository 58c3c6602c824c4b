#pragma once

#include "core/base/childprocess.h"
#include "core/base/result.h"

#include <optional>
#include <vector>

namespace es {

/// An automatic fix. The change is computed from the files as they are when it is previewed or applied.
struct Fix
{
    struct Edit
    {
        /// The file need not exist.
        QString path;
        /// Transforms text whose lines end in "\n". The file keeps its own line endings and encoding.
        std::function<Result<QString>(const QString &)> change;
        bool savesAsUtf8 = false;
    };

    /// For example, "Set app_port to 8000".
    QString title;
    std::vector<Edit> edits = {};
    /// Runs instead of `edits`. The command must accept --dry-run, and may run the project's code.
    std::optional<Command> command = {};
};

/// For ErrorCode::NotUtf8: converts the file from Latin-1, and also the manifest and rules beside it if they
/// need it.
std::optional<Fix> encodingFixFor(const Error &error);

/// The lines that the fix would change, or what its command would do.
Task<QString> previewFix(Fix fix);
Task<> applyFix(Fix fix);

} // namespace es
