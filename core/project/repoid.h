#pragma once

#include "core/base/result.h"

namespace es {

/// A repository on the Hub. A Space and a dataset may have the same id.
struct Repo
{
    enum class Kind { Space, Dataset };

    static Repo space(const QString &id) { return {Kind::Space, id}; }
    static Repo dataset(const QString &id) { return {Kind::Dataset, id}; }

    /// As the Hub's requests spell the kind.
    QString type() const { return kind == Kind::Space ? "space" : "dataset"; }
    /// As a sentence spells it.
    QString noun() const { return kind == Kind::Space ? "Space" : "dataset"; }
    /// Of its page: /spaces/OWNER/NAME.
    QString path() const { return '/' + type() + "s/" + id; }

    Kind kind = Kind::Space;
    QString id = {};
};

/// OWNER/NAME, from that, hub:OWNER/NAME or the address of the repository's page. With `needsOwner` off, a
/// bare NAME passes.
Result<QString> parseRepoId(Repo::Kind kind, const QString &text, bool needsOwner);
Result<QString> parseSpaceId(const QString &text, bool needsOwner = true);

/// A name that the Hub accepts, as near to `projectName` as may be.
QString spaceNameFor(const QString &projectName);

} // namespace es
