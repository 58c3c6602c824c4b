#pragma once

#include "core/base/task.h"

namespace es {

/// A Git repository, or a folder in one.
struct GitAddress
{
    /// Takes what git takes, apart from a local path, and the address of a folder's page on GitHub, GitLab or
    /// the Hub.
    static Result<GitAddress> parse(const QString &text);

    /// Clones the latest commit into a new folder inside `parent`, and gives the path of `folder` there.
    Task<QString> cloneInto(const QString &parent) const;

    QString url;
    /// Each of these two may be empty.
    QString branch;
    QString folder;
};

} // namespace es
