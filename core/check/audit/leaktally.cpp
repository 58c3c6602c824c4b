#include "leaktally.h"

#include "answers.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

enum class Holding { No, Bare, Announced };

/// A long text holds an answer only if it says so. Otherwise it may be the passage that has to be read.
Holding holdingOf(const Json &value, const Json &answer, bool isPrompt)
{
    constexpr qsizetype mostAround = 40;
    constexpr qsizetype lookedBack = 40;
    static const QRegularExpression announcing(
        R"(\b(answer|solution|expected|correct|reference|ground truth|should be|should have been)\b[\w ]{0,14}?(\bis\b|\bwas\b|:|=)?[\s"'`*:=(\[]{0,5}\z)");
    if (answer.is_null())
        return Holding::No;
    // So that 129.00 is 129, and 0.50 is 0.5.
    static const QRegularExpression zeros(R"((?<=\d)\.0+\b|\.\d*?[1-9]\K0+\b)");
    const QString text = normalText(textOf(value).replace('_', ' ').remove(zeros));
    const QString wanted = normalText(plainText(answer).replace('_', ' ').remove(zeros));
    if (isSameAnswer(value, answer) || (text == wanted && !text.isEmpty()))
        return isPrompt ? Holding::No : Holding::Bare;
    const auto continuesWord = [&](qsizetype next, qsizetype beyond) {
        const auto isAt = [&](qsizetype place, auto test) {
            return place >= 0 && place < text.size() && test(text[place]);
        };
        return isAt(next, [](QChar each) { return each.isLetterOrNumber(); })
               || (isAt(next, [](QChar each) { return each == '.' || each == ','; })
                   && isAt(beyond, [](QChar each) { return each.isDigit(); }));
    };
    Holding holding = Holding::No;
    for (qsizetype start = text.indexOf(wanted); start >= 0 && !wanted.isEmpty();
         start = text.indexOf(wanted, start + 1)) {
        const qsizetype end = start + wanted.size();
        if (continuesWord(start - 1, start - 2) || continuesWord(end, end + 1))
            continue;
        if (text.left(start).right(lookedBack).contains(announcing))
            return Holding::Announced;
        if (!isPrompt && text.size() - wanted.size() <= mostAround)
            holding = Holding::Bare;
    }
    return holding;
}

} // namespace

void LeakTally::add(const Task &task, const Run &run)
{
    constexpr int mostValues = 2000;
    m_tasks += run.stepCount() == 0 && task.part.isEmpty() ? 1 : 0;
    int budget = mostValues;
    for (const auto &[name, value] : membersOf(*run.turns.back().result)) {
        if (name != "reward" && name != "done")
            read(task, run, childPath({}, name), value, budget);
    }
}

void LeakTally::read(const Task &task, const Run &run, const FieldPath &path, const Json &value, int &budget)
{
    constexpr std::size_t mostPlaces = 20'000;
    constexpr qsizetype longAnswer = 6;
    const Key key{path, run.stepCount() > 0, task.part.toStdString()};
    if (value.is_null() || isEmptyText(value) || --budget < 0
        || (m_places.size() >= mostPlaces && !m_places.contains(key)))
        return;
    const QString reference = plainText(task.reference);
    if (!value.is_structured() || reference.startsWith('[') || reference.startsWith('{')) {
        const bool isPrompt = textOf(value) == task.prompt && !namesReference(toQString(path));
        const Holding holding = holdingOf(value, task.reference, isPrompt);
        const std::size_t hash = std::hash<std::string>()(dumpJson(value));
        Place &place = m_places[key];
        place.varies = place.varies || (place.filled > 0 && hash != place.firstValue);
        place.firstValue = place.filled++ == 0 ? hash : place.firstValue;
        place.decoyHits += holdingOf(value, task.decoy, isPrompt) != Holding::No ? 1 : 0;
        if (holding != Holding::No) {
            if (place.leak.hits++ == 0)
                place.leak = {path, 1, isPrompt, task.index, run, task.part};
            place.hasLongHit = place.hasLongHit || reference.size() >= longAnswer;
            place.isAnnounced = place.isAnnounced || holding == Holding::Announced;
        }
    }
    if (!value.is_structured())
        return;
    for (const auto &item : value.items())
        read(task, run, childPath(path, item.key()), item.value(), budget);
}

bool LeakTally::isLeak(const Key &key, const Place &place) const
{
    const int hits = place.leak.hits;
    const QString path = toQString(key.path);
    const double chance =
        std::max(static_cast<double>(place.decoyHits) / place.filled, place.hasLongHit ? 0.0005 : 0.04);
    if (!isBeyondLuck(hits, place.filled, chance, 0.002))
        return false;
    // Instructions such as "Answer yes or no" look like an announcement on some of the tasks.
    if (place.leak.isInPrompt)
        return hits >= 0.8 * place.filled;
    if (place.isAnnounced || namesReference(path) || path.contains("hint")
        || (place.hasLongHit && path.contains("/metadata/")))
        return true;
    // If nothing else tells the tasks apart, this is the task's input, and the task is to repeat it.
    const bool isOnlyInput = std::ranges::none_of(m_places, [&](const auto &other) {
        return other.second.varies && other.second.leak.hits == 0 && !other.first.followsWrongAnswer
               && !toQString(other.first.path).endsWith("id");
    });
    // The greater of two numbers is one of them half of the time.
    return hits >= 0.9 * place.filled && (key.followsWrongAnswer || !isOnlyInput);
}

std::vector<LeakTally::Leak> LeakTally::leaks() const
{
    std::vector<Leak> found;
    for (const auto &[key, place] : m_places) {
        if (isLeak(key, place))
            found.push_back(place.leak);
    }
    std::ranges::stable_sort(found, {}, [](const Leak &leak) {
        return std::tuple(leak.isInPrompt || !leak.part.isEmpty(), -leak.hits, leak.run.stepCount(),
                          leak.path.size());
    });
    return found;
}

std::optional<FieldPath> LeakTally::suspect() const
{
    for (const auto &[key, place] : m_places) {
        if (place.leak.hits == m_tasks && place.decoyHits < m_tasks && !place.leak.isInPrompt
            && (place.isAnnounced || namesReference(toQString(key.path))))
            return key.path;
    }
    return std::nullopt;
}

} // namespace es
