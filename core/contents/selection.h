#pragma once

#include "core/hub/outgoingfile.h"

namespace es {

struct LeftOut
{
    /// A folder's path ends in a slash.
    QString path;
    QString reason;
    bool isSecret = false;
    /// For a secret: the ignore files that should list it, to keep other tools from taking it, but do not.
    QStringList unguardedBy = {};
};

/// Returns the ignore file that Docker reads: Dockerfile.dockerignore beside the Dockerfile, or else the
/// root's .dockerignore. Empty if there is neither. An empty `dockerfile` means the project's default.
QString dockerIgnoreFileOf(const QString &root, const QString &dockerfile);

/// The files of a folder that may leave this machine or enter an image, and why the others may not.
struct Selection
{
    struct Rules
    {
        /// An additional ignore file, or empty for none.
        QString excludeFile = {};
        /// Paths to include despite the ignore rules. Within a folder, secrets and links are still left out.
        QStringList included = {};
        /// Paths that are neither included nor listed in `leftOut`.
        QStringList skipped = {};
        /// The Dockerfile's absolute path, or empty for the project's default.
        QString dockerfile = {};
    };

    /// `root` is canonical, and the paths in `rules` are relative to it.
    static Result<Selection> make(const QString &root, const Rules &rules);

    std::vector<OutgoingFile> files;
    std::vector<LeftOut> leftOut;
};

} // namespace es
