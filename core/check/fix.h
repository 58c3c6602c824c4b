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
        bool savesAsUtf8 = false;
    };

    /// "Set app_port to 8000".
    QString title;
    std::vector<Edit> edits = {};
    /// Instead of edits. It must take --dry-run, and may run the project's code.
    std::optional<Command> command = {};
};

/// For ErrorCode::NotUtf8: converts that file from Latin-1, with the manifest and rules beside it that need
/// it.
std::optional<Fix> encodingFixFor(const Error &error);

/// The lines that the fix would change, or what its command would do.
Task<QString> previewFix(Fix fix);
Task<> applyFix(Fix fix);

} // namespace es
