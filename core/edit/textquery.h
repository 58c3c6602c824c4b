#pragma once

#include <QList>
#include <QRegularExpression>

namespace es {

/// What is searched for.
struct TextQuery
{
    /// Invalid if a regular expression is.
    QRegularExpression pattern() const;
    /// None for an empty or invalid query. ^ and $ hold at every line.
    QList<QRegularExpressionMatch> matchesIn(const QString &subject) const;
    /// `written`, in which for a regular expression \1 is the match's first group.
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
