#include "textquery.h"

namespace es {

QRegularExpression TextQuery::pattern() const
{
    const QString source = isRegularExpression ? text : QRegularExpression::escape(text);
    return QRegularExpression(wholeWords ? "(?<!\\w)(?:" + source + ")(?!\\w)" : source,
                              QRegularExpression::UseUnicodePropertiesOption
                                  | (matchesCase ? QRegularExpression::NoPatternOption
                                                 : QRegularExpression::CaseInsensitiveOption));
}

QList<QRegularExpressionMatch> TextQuery::matchesIn(const QString &subject) const
{
    QRegularExpression byLine = pattern();
    byLine.setPattern("(*ANYCRLF)" + byLine.pattern());
    byLine.setPatternOptions(byLine.patternOptions() | QRegularExpression::MultilineOption);
    QList<QRegularExpressionMatch> matches;
    if (text.isEmpty() || !byLine.isValid())
        return matches;
    for (const QRegularExpressionMatch &match : byLine.globalMatch(subject))
        matches.append(match);
    return matches;
}

QString TextQuery::replacementFor(const QRegularExpressionMatch &match, const QString &written) const
{
    QString made;
    for (qsizetype at = 0; at < written.size(); ++at) {
        const bool isGroup = isRegularExpression && written[at] == '\\' && at + 1 < written.size()
                             && written[at + 1].isDigit();
        made += isGroup ? match.captured(written[++at].digitValue()) : written[at];
    }
    return made;
}

TextQuery::Replaced TextQuery::replaceAllIn(const QString &subject, const QString &written) const
{
    const QList<QRegularExpressionMatch> matches = matchesIn(subject);
    QString replaced;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : matches) {
        replaced += subject.mid(copied, match.capturedStart() - copied) + replacementFor(match, written);
        copied = match.capturedEnd();
    }
    return {replaced + subject.mid(copied), matches.size()};
}

} // namespace es
