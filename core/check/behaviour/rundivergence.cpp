#include "rundivergence.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

/// Removes ids, times and episode counters. With `isSure`, whatever could be a plain number in a text stays.
void removeIncidentals(Json &value, bool isSure)
{
    static const QRegularExpression counter(
        R"(\A_?((n|num|total)_(episodes|resets)|(episode|reset)s?(_?(count|counter|number|num|no|index|idx))?)\z)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression identifying(R"((_|\b)(id|uid|uuid|nonce|token)\z|[a-z]Id\z)");
    static const QRegularExpression shortId(R"(\b[0-9a-fA-F]{6,}\b|(?<=_)[0-9a-fA-F]{6,}\b)");
    static const QRegularExpression incidental(
        R"((?<![a-z0-9])(?:0x)?[0-9a-f]{8,}(-[0-9a-f]{3,})*\b|/tmp/[\w./-]+|\b\d\d:\d\d:\d\d(\.\d+)?|\b\d+\.\d+ ?(s|sec|seconds)\b|\b[\d.]+ ?ms\b|\bepisode\W{0,2}\d+)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression sure(
        R"((?=\d*[a-f])[0-9a-f]{6,}(-[0-9a-f]{3,})*|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|/tmp/[\w./-]+|\bepisode\W{0,2}\d+)",
        QRegularExpression::CaseInsensitiveOption);
    if (value.is_string())
        value = textOf(value).remove(isSure ? sure : incidental).toStdString();
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
        const QString name = value.is_object() ? toQString(item.key()) : QString();
        if (item->is_number() && name.contains(counter))
            *item = 0;
        else if (!isSure && item->is_string() && name.contains(identifying))
            *item = textOf(*item).remove(shortId).toStdString();
        removeIncidentals(*item, isSure);
    }
}

Turn withoutIncidentals(Turn turn, bool isSure = false)
{
    for (SharedJson *part : {&turn.result, &turn.state}) {
        Json value = **part;
        removeIncidentals(value, isSure);
        *part = std::make_shared<const Json>(std::move(value));
    }
    return turn;
}

QString outcomeAt(const Run &run, std::size_t index)
{
    return index < run.turns.size() ? "an answer" : run.failure ? "an exception" : "nothing";
}

} // namespace

QString RunDivergence::summary(const QString &one, const QString &other) const
{
    return compose("%1, %2 is %3 %4, and %5 %6.",
                   step == 0 ? QString("After the reset") : compose("At step %1", step), difference.path,
                   difference.expected, one, difference.actual, other);
}

bool RunDivergence::isSame(const RunDivergence &other) const
{
    return step == other.step && difference.path == other.difference.path
           && difference.expected == other.difference.expected
           && difference.actual == other.difference.actual;
}

std::vector<RunDivergence> divergences(const Run &one, const Run &other, const QStringList &ignored,
                                       std::size_t most)
{
    const IgnoreRules rules{true, ignored};
    std::vector<RunDivergence> found;
    const std::size_t common = std::min(one.turns.size(), other.turns.size());
    for (std::size_t index = 0; index < common && found.size() < most; ++index) {
        Turn first = one.turns[index];
        const Turn &second = other.turns[index];
        if (second.state->is_null())
            first.state = second.state;
        if (differences(first, second, rules, 1).empty())
            continue;
        for (const Difference &difference :
             differences(withoutIncidentals(first), withoutIncidentals(second), rules, most - found.size()))
            found.push_back({first.step, difference});
    }
    const Run &shorter = one.turns.size() < other.turns.size() ? one : other;
    if (found.size() < most && one.turns.size() != other.turns.size() && shorter.failure
        && shorter.failure->kind == StepFailure::Kind::Exception)
        found.push_back(
            {static_cast<qint64>(common), {"the outcome", outcomeAt(one, common), outcomeAt(other, common)}});
    return found;
}

void addMaskedTurns(MaskedTurns &masked, const Run &one, const Run &other, const QStringList &ignored)
{
    const IgnoreRules rules{true, ignored + QStringList("state")};
    for (std::size_t index = 0; index < std::min(one.turns.size(), other.turns.size()); ++index) {
        const Turn &first = one.turns[index];
        if (differences(first, other.turns[index], rules, 1).empty())
            continue;
        ++masked.differing;
        const std::vector<Difference> left = differences(
            withoutIncidentals(first, true), withoutIncidentals(other.turns[index], true), rules, 1);
        if (!left.empty())
            masked.doubtful.push_back({first.step, left.front()});
    }
}

} // namespace es
