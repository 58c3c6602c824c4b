#include "ignorefile.h"

#include <QDir>

namespace es {
namespace {

QString globExpression(const QString &glob, IgnoreFile::Syntax syntax)
{
    using enum IgnoreFile::Syntax;
    static const QRegularExpression token(
        R"((?<folders>(?<![^/])\*\*+/)|(?<all>(?<![^/])\*\*+$)|(?<stars>\*+)|(?<one>\?))"
        R"(|\[(?<not>[!^]?)(?<set>\]?(?:\[:\w+:\]|\\.|[^\]])*)\]|\\?(?<plain>.))");
    QString expression;
    for (const QRegularExpressionMatch &match : token.globalMatch(glob)) {
        const qsizetype stars = match.capturedLength("stars");
        if (match.hasCaptured("folders"))
            expression += "(?:.*/)?";
        else if (match.hasCaptured("all"))
            expression += ".+";
        else if (stars > 0)
            expression += syntax == Exclude || (syntax == Docker && stars > 1) ? ".*" : "[^/]*";
        else if (match.hasCaptured("one"))
            expression += "[^/]";
        else if (match.hasCaptured("set"))
            expression +=
                (match.capturedLength("not") > 0 ? "(?!/)[^" : "(?!/)[") + match.captured("set") + ']';
        else if (match.captured() == "[")
            return "(?!)"; // Never closed, so it matches nothing.
        else
            expression += QRegularExpression::escape(match.captured("plain"));
    }
    return expression;
}

} // namespace

IgnoreFile::IgnoreFile(const QString &text, Syntax syntax)
{
    static const QRegularExpression trailingSpaces(R"((?<!\\) +$)");
    for (QString line : text.split('\n')) {
        line = syntax == Syntax::Git ? line.remove(trailingSpaces) : line.trimmed();
        if (line.isEmpty() || line.startsWith('#'))
            continue;
        Pattern pattern{{}, line.startsWith('!'), syntax != Syntax::Docker && line.endsWith('/')};
        line = line.mid(pattern.isException ? 1 : 0).chopped(pattern.needsFolder ? 1 : 0);
        const bool startsAtRoot = syntax == Syntax::Docker || line.contains('/');
        if (syntax != Syntax::Git)
            line = QDir::cleanPath(line.trimmed());
        const QString expression = (startsAtRoot ? "" : "(?:.*/)?")
                                   + globExpression(line.mid(line.startsWith('/') ? 1 : 0), syntax)
                                   + (syntax == Syntax::Docker ? "(?:/.*)?" : "");
        pattern.expression = QRegularExpression(QRegularExpression::anchoredPattern(expression),
                                                QRegularExpression::DotMatchesEverythingOption);
        if (pattern.expression.isValid())
            m_patterns.push_back(pattern);
    }
}

std::optional<bool> IgnoreFile::ignores(const QString &path, bool isFolder) const
{
    const auto last = std::find_if(m_patterns.rbegin(), m_patterns.rend(), [&](const Pattern &pattern) {
        return (isFolder || !pattern.needsFolder) && path.contains(pattern.expression);
    });
    return last == m_patterns.rend() ? std::nullopt : std::optional(!last->isException);
}

bool IgnoreFile::hasExceptions() const
{
    return std::ranges::any_of(m_patterns, &Pattern::isException);
}

bool matchesGlob(const QString &path, const QString &glob)
{
    const QRegularExpression expression(QRegularExpression::anchoredPattern(
        globExpression(glob.endsWith('/') ? glob + '*' : glob, IgnoreFile::Syntax::Exclude)));
    return expression.isValid() && path.contains(expression);
}

} // namespace es
