#pragma once

#include "core/hub/outgoingfile.h"

namespace es {

struct LeftOut
{
    /// A folder's ends in a slash.
    QString path;
    QString reason;
    bool isSecret = false;
    /// For a secret: the names of the ignore files that would keep other tools from taking it, and do not.
    QStringList unguardedBy = {};
};

/// The one that Docker reads: Dockerfile.dockerignore beside the Dockerfile, or else the root's. Empty if
/// there is neither. An empty `dockerfile` stands for the folder's own.
QString dockerIgnoreFileOf(const QString &root, const QString &dockerfile);

/// The files of a folder that may leave this machine or enter an image, and why the others may not.
struct Selection
{
    struct Rules
    {
        /// A further ignore file; empty for none.
        QString excludeFile = {};
        /// Taken whatever the rules say. Within a folder, secrets and links are still left out.
        QStringList included = {};
        /// Neither taken nor listed.
        QStringList skipped = {};
        /// Absolute. Empty for the folder's own.
        QString dockerfile = {};
    };

    /// `root` is canonical, and the paths in `rules` are relative to it.
    static Result<Selection> make(const QString &root, const Rules &rules);

    std::vector<OutgoingFile> files;
    std::vector<LeftOut> leftOut;
};

} // namespace es
