#pragma once

#include "core/base/result.h"

namespace es {

/// A repository on the Hub. A Space and a dataset may have the same id.
struct Repo
{
    enum class Kind { Space, Dataset };

    static Repo space(const QString &id) { return {Kind::Space, id}; }
    static Repo dataset(const QString &id) { return {Kind::Dataset, id}; }

    /// The kind as the Hub's API spells it.
    QString type() const { return kind == Kind::Space ? "space" : "dataset"; }
    /// The kind as it is written in messages.
    QString noun() const { return kind == Kind::Space ? "Space" : "dataset"; }
    /// The path of the repository's page, such as /spaces/OWNER/NAME.
    QString path() const { return '/' + type() + "s/" + id; }

    Kind kind = Kind::Space;
    QString id = {};
};

/// Parses OWNER/NAME, hub:OWNER/NAME or the URL of a repository's page, and returns OWNER/NAME. If
/// `needsOwner` is false, a bare NAME is accepted too.
Result<QString> parseRepoId(Repo::Kind kind, const QString &text, bool needsOwner);
Result<QString> parseSpaceId(const QString &text, bool needsOwner = true);

/// A name that the Hub accepts, as near to `projectName` as may be.
QString spaceNameFor(const QString &projectName);

} // namespace es
