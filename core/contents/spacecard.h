#pragma once

#include "core/base/result.h"

namespace es {

/// A README, whose front matter is how a Space is configured.
class SpaceCard
{
public:
    /// A line of dashes that does not open front matter stays text. `path` is only for error messages.
    static Result<SpaceCard> parse(const QString &readme, const QString &path);

    bool hasFrontMatter() const { return !m_matter.trimmed().isEmpty(); }
    bool hasTag(const QString &tag) const;
    /// The first key whose colour the Hub rejects, or nothing.
    QString keyWithBadColour() const;
    /// Returns the value as written, or an empty string if the key is absent.
    QString value(const QString &key) const;

    /// Returns the README with the keys that a Docker Space needs to start and be found. Everything else
    /// stays as written, including an existing title. An empty `basePath` removes that key.
    Result<QString> completed(const QString &title, int port, const QString &basePath) const;

private:
    QString m_path;
    QString m_matter;
    QString m_body;
};

} // namespace es
