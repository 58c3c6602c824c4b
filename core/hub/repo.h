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

    /// The owners whose repositories this user can expect to change: the user, then their organisations.
    QStringList owners() const { return QStringList(name) + organisations; }

    QString name = {};
    QStringList organisations = {};
    bool mayOnlyRead = false;
};

struct RepoInfo
{
    static RepoInfo fromJson(const Json &json);

    /// "public", "protected" or "private".
    QString visibility() const { return isProtected ? "protected" : isPrivate ? "private" : "public"; }
    /// Whether a request is needed to make it private, or public.
    bool mayDifferFrom(bool wantsPrivate) const;

    QString id = {};
    /// The head of main.
    QString sha = {};
    bool isPrivate = false;
    /// A protected Space hides its files, but its app is public. It does not count as private.
    bool isProtected = false;
    /// If false, the Hub did not state the visibility, so a Space that seems private may be protected.
    bool statesVisibility = false;
};

struct RemoteFile
{
    static constexpr qsizetype shortDigestSize = 12;

    /// Whether this file's digest is in a list from OutgoingFile::shortDigests().
    bool isAmong(const QString &shortDigests) const
    {
        return shortDigests.split(' ').contains(digest.left(shortDigestSize));
    }

    qint64 size = 0;
    /// Git's blob id, by SHA-1 or SHA-256, or for a file in LFS the SHA-256 of its content.
    QString digest = {};
    bool isInLfs = false;
};
using RemoteFiles = QMap<QString, RemoteFile>;

/// Fails for a path that the Hub cannot hold, or that would lead out of a folder.
Result<> checkRepositoryPath(const QString &path);

} // namespace es
