#pragma once

#include "core/base/result.h"

#include <QMap>
#include <QStringList>

namespace es {

/// Where a project takes packages from, other than the public index. An installer that is not told would
/// take a stranger's package of the same name.
struct PackageSources
{
    /// As Python's tools compare names.
    static QString normalised(const QString &name);

    /// Requirements that say where each package comes from, for an installer that does not read
    /// pyproject.toml. Fails if that cannot be said in a requirement.
    Result<QStringList> appliedTo(const QStringList &requirements, bool isForUv) const;

    /// By normalised name: a URL that a requirement can hold, or an empty text for a source that it cannot.
    QMap<QString, QString> urls;
    /// The names among those that only Poetry knows the source of.
    QStringList ofPoetry;
    /// An index is configured for uv, and any package may be in it.
    bool hasIndex = false;
};

} // namespace es
