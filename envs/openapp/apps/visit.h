#pragma once

#include "apps.h"

#include <QHash>
#include <QStringList>

namespace es::openapp {

/// A request, taken apart for routing.
class Visit
{
public:
    explicit Visit(const WebRequest &request);

    /// Whether the request reads, or posts to, a path such as "todo/*/edit", where * is any one segment.
    bool gets(const QString &pattern) const { return m_reads && matches(pattern); }
    bool posts(const QString &pattern) const { return m_posts && matches(pattern); }
    /// The second segment of the path, which names an item in every app.
    QString item() const { return m_segments.value(1); }

    /// Fields come from the form of a POST, and otherwise from the query.
    bool has(const QString &field) const { return m_fields.contains(field); }
    /// Returns a field's value, trimmed and with spaces for control characters. Empty if it is absent.
    QString line(const QString &field) const;
    /// Like line(), but keeps line breaks.
    QString paragraphs(const QString &field) const;

private:
    bool matches(const QString &pattern) const;

    bool m_reads;
    bool m_posts;
    QStringList m_segments;
    QHash<QString, QString> m_fields;
};

} // namespace es::openapp
