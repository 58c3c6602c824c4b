#include "csvexport.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <cmath>

namespace es {
namespace {

constexpr qsizetype mostColumns = 500;

QString valueCell(const Json &value)
{
    return value.is_null()                                                  ? QString()
           : value.is_number() || isBigInteger(value) || value.is_boolean() ? jsonText(value)
                                                                            : csvCell(plainText(value));
}

/// Objects are opened up two levels deep; anything else is one cell.
void forEachField(const Json &value, const QString &name, int levels, const auto &visit)
{
    if (!value.is_object() || levels == 0)
        return visit(name, value);
    for (const auto &[key, child] : value.get_ref<const Json::object_t &>())
        forEachField(child, name + '.' + toQString(key), levels - 1, visit);
}

void forEachField(const Turn &turn, const auto &visit)
{
    forEachField(turn.input, turn.step == 0 ? "reset" : "action", 2, visit);
    forEachField(turn.query, "query", 1, visit);
    for (const auto &part : turn.result->items()) {
        if (part.key() != "reward" && part.key() != "done")
            forEachField(part.value(), toQString(part.key()), 2, visit);
    }
}

QStringList columnsOf(const Episode &episode, int turnCount)
{
    QStringList columns;
    for (int index = 0; index < turnCount; ++index) {
        forEachField(episode.turnWithoutState(index), [&](const QString &name, const Json &value) {
            if (!value.is_null() && columns.size() < mostColumns && !columns.contains(name))
                columns.append(name);
        });
    }
    const QStringList order{"action", "observation"};
    std::ranges::stable_sort(columns, {}, [&](const QString &name) {
        return static_cast<std::size_t>(order.indexOf(name.section('.', 0, 0)));
    });
    return columns;
}

} // namespace

QString csvCell(const QString &text)
{
    // Spreadsheets skip leading space before they look for a formula, and cut a cell at 32,767 characters.
    static const QRegularExpression formula(R"(\A(\s*[=+\-@＝＋－＠]|[\t\r\n]))",
                                            QRegularExpression::UseUnicodePropertiesOption);
    constexpr qsizetype longest = 32'000;
    return '"' + QString((text.contains(formula) ? "'" : "") + shortened(text, longest)).replace('"', "\"\"")
           + '"';
}

void writeCsv(const Episode &episode, const ByteSink &write)
{
    const int turnCount = episode.turnCount();
    const QStringList columns = columnsOf(episode, turnCount);
    QStringList heading{"step", "reward", "return", "done", "ms"};
    std::ranges::transform(columns, std::back_inserter(heading), csvCell);
    write("\xEF\xBB\xBF" + heading.join(',').toUtf8() + "\r\n");

    for (int index = 0; index < turnCount; ++index) {
        const TurnFacts facts = episode.facts(index);
        QStringList cells(columns.size());
        forEachField(episode.turnWithoutState(index), [&](const QString &name, const Json &value) {
            if (const qsizetype column = columns.indexOf(name); column >= 0)
                cells[column] = valueCell(value);
        });
        const QStringList fixed{toQString(facts.step),
                                std::isnan(facts.reward) ? QString() : toQString(facts.reward),
                                QString::number(facts.total, 'g', 12), facts.done ? "true" : "false",
                                QString::number(facts.milliseconds, 'f', 3)};
        write((fixed + cells).join(',').toUtf8() + "\r\n");
    }
}

} // namespace es
