#pragma once

#include "core/base/json.h"
#include "core/project/repoid.h"

#include <QMap>
#include <QStringList>

/// What Spaces and datasets have in common.
namespace es {

struct HubUser
{
    static HubUser fromJson(const Json &json);

    /// Whose repositories this user may expect to change: their own name, and then their organisations.
    QStringList owners() const { return QStringList(name) + organisations; }

    QString name = {};
    QStringList organisations = {};
    bool mayOnlyRead = false;
};

struct RepoInfo
{
    static RepoInfo fromJson(const Json &json);

    QString id = {};
    /// The head of main.
    QString sha = {};
    bool isPrivate = false;
};

struct RemoteFile
{
    qint64 size = 0;
    /// Git's blob id or, for a file in LFS, its SHA-256.
    QString digest = {};
    bool isInLfs = false;
};
using RemoteFiles = QMap<QString, RemoteFile>;

/// Fails for a path that the Hub cannot hold, or that would lead out of a folder.
Result<> checkRepositoryPath(const QString &path);

} // namespace es
