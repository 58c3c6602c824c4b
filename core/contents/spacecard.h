#pragma once

#include "core/base/result.h"

namespace es {

/// A README, whose front matter is how a Space is configured.
class SpaceCard
{
public:
    /// A rule of dashes that opens no front matter is left as text. `path` is for messages.
    static Result<SpaceCard> parse(const QString &readme, const QString &path);

    bool hasFrontMatter() const { return !m_matter.trimmed().isEmpty(); }
    bool hasTag(const QString &tag) const;
    /// The first key whose colour the Hub rejects, or nothing.
    QString keyWithBadColour() const;
    /// As written; empty if the key is absent.
    QString value(const QString &key) const;

    /// With what a Docker Space needs in order to start and to be found. All else stays as written, and so
    /// does a title that is there. An empty `basePath` removes that key.
    Result<QString> completed(const QString &title, int port, const QString &basePath) const;

private:
    QString m_path;
    QString m_matter;
    QString m_body;
};

} // namespace es
