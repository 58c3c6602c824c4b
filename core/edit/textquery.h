#pragma once

#include <QList>
#include <QRegularExpression>

namespace es {

struct TextQuery
{
    /// The result is invalid if the query is an invalid regular expression.
    QRegularExpression pattern() const;
    /// An empty or invalid query has no matches. ^ and $ match at every line.
    QList<QRegularExpressionMatch> matchesIn(const QString &subject) const;
    /// Returns `written`. For a regular expression, \1 and so on expand to the match's groups.
    QString replacementFor(const QRegularExpressionMatch &match, const QString &written) const;

    struct Replaced
    {
        QString text;
        qsizetype count = 0;
    };
    Replaced replaceAllIn(const QString &subject, const QString &written) const;

    QString text;
    bool matchesCase = false;
    bool wholeWords = false;
    bool isRegularExpression = false;
};

} // namespace es
