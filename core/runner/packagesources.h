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

    /// By normalised name: a URL for a requirement, or an empty string if no requirement can name the source.
    QMap<QString, QString> urls;
    /// The packages in `urls` whose source only Poetry knows.
    QStringList ofPoetry;
    /// An index is configured for uv, and any package may be in it.
    bool hasIndex = false;
};

} // namespace es
