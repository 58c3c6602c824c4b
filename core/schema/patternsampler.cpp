#include "patternsampler.h"

#include "core/base/limits.h"

#include <QRegularExpression>

#include <map>

namespace es {
namespace {

class PatternWalk
{
public:
    PatternWalk(const QString &pattern, envstudio::Random &random) : m_pattern(pattern), m_random(random) {}

    QString alternatives(int depth = 0)
    {
        QStringList options{QString()};
        while (m_at < m_pattern.size() && m_pattern[m_at] != ')') {
            if (take(R"(\|)").hasMatch())
                options.append(QString());
            else
                options.last() += repeated(depth);
        }
        return options[m_random.between(0, options.size() - 1)];
    }

private:
    QRegularExpressionMatch take(const char *expression)
    {
        thread_local std::map<const char *, QRegularExpression> compiled;
        const QRegularExpressionMatch match =
            compiled.try_emplace(expression, expression)
                .first->second.match(m_pattern, m_at, QRegularExpression::NormalMatch,
                                     QRegularExpression::AnchorAtOffsetMatchOption);
        m_at += match.capturedLength();
        return match;
    }

    QString repeated(int depth)
    {
        constexpr int spread = 3;
        constexpr int longest = 1000;
        const qsizetype start = m_at;
        QString text = atom(depth);
        const QRegularExpressionMatch repeat = take(R"((?:([*+?])|\{(\d+)(,?)(\d*)\})[?+]?)");
        if (!repeat.hasMatch())
            return text;
        const int least = repeat.captured(1) == "+" ? 1 : std::min(repeat.captured(2).toInt(), longest);
        const int most = repeat.captured(1) == "?"                               ? 1
                         : repeat.hasCaptured(2) && repeat.captured(3).isEmpty() ? least
                         : repeat.captured(4).isEmpty()
                             ? least + spread
                             : std::clamp(repeat.captured(4).toInt(), least, least + spread);
        const qsizetype end = m_at;
        text.clear();
        for (std::int64_t count = m_random.between(least, most); count > 0 && --m_budget > 0; --count) {
            m_at = start;
            text += atom(depth);
        }
        m_at = end;
        return text;
    }

    QString atom(int depth)
    {
        if (take(R"([$^]|\\[AbzZ]|\(\?[a-z]+\))").hasMatch())
            return {};
        if (const QRegularExpressionMatch opening = take(R"(\((\?(:|P?<\w+>|(<?[=!])))?)");
            opening.hasMatch() && depth < limits::nesting) {
            const QString inner = alternatives(depth + 1);
            ++m_at;
            return opening.hasCaptured(3) ? QString() : inner;
        }
        if (const QRegularExpressionMatch set = take(R"(\[\^?\]?(\\.|[^\]])*\]|\\[dDsSwW]|\\p\{\w+\}|\.)");
            set.hasMatch())
            return memberOf(QRegularExpression(set.captured()));
        return take(R"((?s)\\?(.))").captured(1);
    }

    QString memberOf(const QRegularExpression &set)
    {
        for (const QString &among : {QString("qxz"), QString("QXZ0123456789"), printable()}) {
            QString fitting = among;
            fitting.removeIf(
                [&](QChar one) { return !set.isValid() || !set.match(QString(one)).hasMatch(); });
            if (!fitting.isEmpty())
                return fitting[m_random.between(0, fitting.size() - 1)];
        }
        return {};
    }

    static QString printable()
    {
        QString all;
        for (char16_t code = u' '; code <= u'~'; ++code)
            all += QChar(code);
        return all;
    }

    const QString &m_pattern;
    envstudio::Random &m_random;
    qsizetype m_at = 0;
    /// Bounds repeats inside repeats.
    int m_budget = 2000;
};

} // namespace

QString textForPattern(const QString &pattern, envstudio::Random &random)
{
    return PatternWalk(pattern, random).alternatives();
}

} // namespace es
