#include "compare.h"

#include "profile.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr qsizetype briefLength = 80;

QString brief(const Json *value)
{
    return value ? shortened(jsonText(*value), briefLength) : "nothing";
}

/// Two long texts from shortly before the place where they part.
std::pair<QString, QString> briefTexts(const QString &one, const QString &other)
{
    const qsizetype common = std::ranges::mismatch(one, other).in1 - one.begin();
    const qsizetype start = common < briefLength * 3 / 4 ? 0 : common - briefLength / 4;
    const auto excerpt = [start](const QString &text) {
        const Json part = ((start > 0 ? "…" : "") + text.mid(start, 2 * briefLength)).toStdString();
        return brief(&part);
    };
    return {excerpt(one), excerpt(other)};
}

QString withoutIdsAndTimes(QString text)
{
    static const QRegularExpression varying(
        R"([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?)",
        QRegularExpression::CaseInsensitiveOption);
    return text.remove(varying);
}

/// Narrow on purpose: action_id, task_id and time_left are part of the game.
bool isIdOrTime(const QString &name, const Json &one, const Json &other)
{
    static const QRegularExpression always(
        R"(^((episode|session|request|run|trace|env|game)_?id|uuid|date_?time)$|time_?stamp|^(created|updated|started|finished)_at$)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression ifMeasured(
        R"(^(time|ts|now|uptime)$|_(at|ms|ns)$|(^|_)(elapsed|duration|latency)|(execution|exec|wall|start|end|response|processing|server|run)_?time)",
        QRegularExpression::CaseInsensitiveOption);
    const auto isMeasured = [&](const Json &value) {
        constexpr double year2001 = 1e9;
        return value.is_number_float()
               || (value.is_number() && (value.get<double>() > year2001 || name.endsWith("_ms")));
    };
    return name.contains(always) || (name.contains(ifMeasured) && isMeasured(one) && isMeasured(other));
}

class Comparison
{
public:
    Comparison(const IgnoreRules &rules, std::size_t most) : m_idsAndTimes(rules.idsAndTimes), m_most(most)
    {
        for (const QString &path : rules.paths) {
            const QString pattern = QRegularExpression::escape(path.trimmed()).replace("\\*", R"([^.\[\]]*)");
            if (!pattern.isEmpty())
                m_ignored.emplace_back(R"((^|\.))" + pattern + R"(($|[.\[]))");
        }
    }

    std::vector<Difference> found;

    void markAsCompared(const QString &path) { m_compared.append(path); }

    /// Null stands for an absent member.
    void compare(const Json *expected, const Json *actual, const QString &path, const QString &name = {})
    {
        const bool hasBoth = expected && actual;
        if ((!expected && !actual) || found.size() >= m_most || m_compared.contains(path)
            || (hasBoth && sameJson(*expected, *actual))
            || std::ranges::any_of(m_ignored, [&](const auto &ignored) { return path.contains(ignored); })
            || (m_idsAndTimes
                && isIdOrTime(name, expected ? *expected : *actual, actual ? *actual : *expected)))
            return;
        if (hasBoth && expected->is_object() && actual->is_object())
            compareMembers(*expected, *actual, path);
        else if (hasBoth && expected->is_array() && actual->is_array())
            compareItems(*expected, *actual, path);
        else if (hasBoth && expected->is_string() && actual->is_string())
            compareTexts(textOf(*expected), textOf(*actual), path);
        else
            found.push_back({path, brief(expected), brief(actual)});
    }

private:
    void compareMembers(const Json &expected, const Json &actual, const QString &path)
    {
        const QString prefix = path.isEmpty() ? path : path + '.';
        MemberIndex ofActual(actual);
        std::size_t position = 0;
        for (const auto &[key, value] : membersOf(expected))
            compare(&value, ofActual.find(key, position++), prefix + toQString(key), toQString(key));
        MemberIndex ofExpected(expected);
        position = 0;
        for (const auto &[key, value] : membersOf(actual)) {
            if (!ofExpected.find(key, position++))
                compare(nullptr, &value, prefix + toQString(key), toQString(key));
        }
    }

    void compareItems(const Json &expected, const Json &actual, const QString &path)
    {
        for (std::size_t index = 0; index < std::max(expected.size(), actual.size()) && found.size() < m_most;
             ++index) {
            const Json *one = index < expected.size() ? &expected[index] : nullptr;
            const Json *other = index < actual.size() ? &actual[index] : nullptr;
            if (!one || !other || !sameJson(*one, *other))
                compare(one, other, compose("%1[%2]", path, index));
        }
    }

    void compareTexts(const QString &expected, const QString &actual, const QString &path)
    {
        if (m_idsAndTimes && !expected.isEmpty() && !actual.isEmpty()
            && withoutIdsAndTimes(expected) == withoutIdsAndTimes(actual))
            return;
        const auto [one, other] = briefTexts(expected, actual);
        found.push_back({path, one, other});
    }

    const bool m_idsAndTimes;
    const std::size_t m_most;
    std::vector<QRegularExpression> m_ignored;
    QStringList m_compared;
};

} // namespace

std::vector<Difference> differences(const Json &expected, const Json &actual, const IgnoreRules &rules,
                                    std::size_t most)
{
    Comparison comparison(rules, most);
    comparison.compare(&expected, &actual, {});
    return comparison.found;
}

std::vector<Difference> differences(const Turn &expected, const Turn &actual, const IgnoreRules &rules,
                                    std::size_t most)
{
    if (expected.exists() != actual.exists())
        return {{"turn", expected.exists() ? "played" : "nothing", actual.exists() ? "played" : "nothing"}};
    if (hasMember(*expected.result, faultMember) && !hasMember(*actual.result, faultMember)) {
        Json faulty = *expected.result;
        faulty.erase(faultMember);
        if (!differences(faulty, *actual.result, rules, 1).empty())
            return {};
        return {{faultPath, "a fault", textOf((*expected.result)[faultMember])}};
    }
    IgnoreRules all = rules;
    // Seeds are mostly picked at random. Where one matters, the results show it.
    if (rules.idsAndTimes)
        all.paths.append("reset.seed");
    all.paths += profileOf(expected.observation()).machineDependentPaths();
    Comparison comparison(all, most);
    comparison.compare(&expected.input, &actual.input, expected.step == 0 ? "reset" : "action");
    comparison.compare(&expected.query, &actual.query, "query");
    // These two matter most, so they come first.
    for (const char *name : {"reward", "done"}) {
        const auto in = [name](const Json &result) {
            return hasMember(result, name) ? &result[name] : nullptr;
        };
        comparison.compare(in(*expected.result), in(*actual.result), name);
        comparison.markAsCompared(name);
    }
    comparison.compare(expected.result.get(), actual.result.get(), {});
    if (!expected.state->is_null())
        comparison.compare(expected.state.get(), actual.state.get(), "state");
    return comparison.found;
}

void addToMark(std::size_t &mark, const Json &value)
{
    // Looking up a name costs far less than matching it, and this runs for each step of a run.
    thread_local std::unordered_map<std::string, bool> mayVary;
    constexpr std::size_t mostNames = 10'000;
    constexpr std::ptrdiff_t dashesInADate = 2;
    if (const auto *text = value.get_ptr<const std::string *>()) {
        mark = qHashMulti(mark,
                          std::hash<std::string>()(std::ranges::count(*text, '-') < dashesInADate
                                                       ? *text
                                                       : withoutIdsAndTimes(toQString(*text)).toStdString()));
        return;
    }
    mark = qHashMulti(mark, value.is_structured() ? value.size() : std::hash<Json>()(value));
    for (const Json &item : itemsOf(value))
        addToMark(mark, item);
    for (const auto &[name, inner] : membersOf(value)) {
        if (mayVary.size() > mostNames)
            mayVary.clear();
        const auto [known, isNew] = mayVary.try_emplace(name);
        if (isNew)
            known->second = isIdOrTime(toQString(name), 0.5, 0.5);
        if (known->second && isIdOrTime(toQString(name), inner, inner))
            continue;
        mark = qHashMulti(mark, std::hash<std::string>()(name));
        addToMark(mark, inner);
    }
}

std::optional<int> findDifferentTurn(const Episode &one, const Episode &other, const IgnoreRules &rules,
                                     int from, int stride)
{
    const int oneCount = one.turnCount();
    const int otherCount = other.turnCount();
    for (int index = from; index >= 0 && index < std::max(oneCount, otherCount); index += stride) {
        if (index >= std::min(oneCount, otherCount)
            || !differences(one.turn(index), other.turn(index), rules, 1).empty())
            return index;
    }
    return std::nullopt;
}

} // namespace es
