#include "overview.h"

#include "captions.h"
#include "goal.h"
#include "picture.h"
#include "records.h"
#include "textparts.h"

namespace es {
namespace {

using Style = Passage::Style;

class Overview
{
public:
    Passages passages;

    /// Short values gather in one table, where the first of them stands.
    void addObject(const Json &object, const QString &label, const Schema *schema, int depth)
    {
        std::optional<std::size_t> table;
        const Json &columns = member(object, "columns");
        const Json &rows = member(object, "rows");
        const bool hasRows = !itemsOf(columns).empty() && columns.front().is_string()
                             && !itemsOf(rows).empty() && rows.front().is_array();
        if (hasRows)
            addRows(columns, rows, label.isEmpty() ? "rows" : label);
        for (const auto *entry : inReadingOrder(object)) {
            if (m_budget <= 0)
                break;
            const auto &[key, value] = *entry;
            const ObservedField field{value, object, key, schema ? schema->shape().property(key) : nullptr};
            const QString name = shortened(toQString(key), longestPhrase);
            m_budget -= longestDocument / 200;
            if ((key == "metadata" && (depth == 0 || value.empty()))
                || (hasRows && (&value == &columns || &value == &rows)))
                continue;
            if (addLarge(field, label.isEmpty() ? name : label + '.' + name, depth))
                continue;
            if (!table) {
                table = passages.size();
                passages.push_back(
                    {Style::Fields, label.isEmpty() && !passages.empty() ? "observation" : label});
            }
            passages[*table].rows.append({name, shortValue(field)});
        }
    }

    /// False if the value is short enough for a table of fields.
    bool addLarge(const ObservedField &field, const QString &label, int depth)
    {
        constexpr int deepest = 3;
        constexpr qsizetype longestText = 6000;
        const Json &value = field.value;
        if (value.empty() || looksLikePicture(field))
            return false;
        if (const Json inner = jsonInside(value);
            inner.is_structured() && addLarge({inner, field.parent, field.name}, label, depth))
            return true;
        if (const std::optional<Style> style = styleOfText(field))
            add({looksLikeDiff(excerpt(value, longestText)) ? Style::Diff : *style, label,
                 excerpt(value, longestText)});
        else if (looksLikeRecords(field))
            addTable(value, label, std::ssize(value));
        else if (value.is_object() && depth < deepest)
            addObject(value, label, field.schema, depth + 1);
        else if (value.is_array() && value.front().is_string()
                 && excerpt(value, 2 * longestPhrase).size() > longestPhrase)
            add({Style::Prose, label, "• " + textOfParts(value, longestText).replace('\n', "\n• ")});
        else
            return false;
        return true;
    }

private:
    static constexpr int mostRows = 10;
    static constexpr qsizetype mostColumns = 7;

    static QString shortValue(const ObservedField &field)
    {
        if (looksLikePicture(field))
            return "image";
        const QString whole = excerpt(field.value, 2 * longestPhrase);
        return field.value.is_number() || (field.value.is_structured() && whole.size() > longestPhrase)
                   ? valueCaption(field.value)
                   : whole;
    }

    /// A database's answer: the names of its columns, and each row as a list.
    void addRows(const Json &columns, const Json &rows, const QString &label)
    {
        Json records = Json::array();
        for (std::size_t row = 0; row < std::min<std::size_t>(rows.size(), mostRows); ++row) {
            Json &record = records.emplace_back(Json::object());
            for (std::size_t column = 0; column < std::min<std::size_t>(columns.size(), mostColumns + 1);
                 ++column) {
                std::string name = plainText(columns[column]).toStdString();
                // A query may name two columns alike.
                while (record.contains(name))
                    name += ' ';
                const bool isGiven = column < itemsOf(rows[row]).size();
                record[name] = !isGiven                      ? Json()
                               : rows[row][column].is_null() ? Json("null")
                                                             : rows[row][column];
            }
        }
        addTable(records, label, std::ssize(rows));
    }

    void add(Passage passage)
    {
        m_budget -= passage.text.size();
        passage.language = languageOf(passage.label, passage.text);
        passages.push_back(std::move(passage));
    }

    void addTable(const Json &value, const QString &label, qint64 count)
    {
        const Records records(value);
        const bool isCut = count > mostRows || records.headings().size() > mostColumns;
        Passage table{Style::Table,
                      isCut ? compose("%1 (part of %2)", label, counted(count, "record")) : label};
        table.rows.append(records.headings().mid(0, mostColumns));
        for (int row = 0; row < std::min(records.rowCount(), mostRows); ++row) {
            QStringList &cells = table.rows.emplace_back();
            for (int column = 0; column < table.rows[0].size(); ++column)
                cells.append(records.text(row, column, 3 * longestPhrase));
            m_budget -= cells.size() * longestPhrase;
        }
        add(std::move(table));
    }

    qsizetype m_budget = longestDocument;
};

/// What came with the observation, apart from the reward's number and done.
std::vector<std::pair<QString, const Json *>> extrasOf(const Turn &turn)
{
    constexpr std::size_t most = 12;
    std::vector<std::pair<QString, const Json *>> extras;
    for (auto entry = turn.result->begin();
         turn.result->is_object() && entry != turn.result->end() && extras.size() < most; ++entry) {
        const std::string &name = entry.key();
        if (name != "observation" && name != "reward" && name != "done" && name != "metadata"
            && !entry->empty())
            extras.emplace_back(toQString(name), &*entry);
    }
    return extras;
}

} // namespace

Passages toolDocument(const Json &observation, const Turn &turn)
{
    Overview overview;
    overview.passages.push_back({Style::Code, "call", actionCaption(turn.input), {}, true});
    const Json &result = member(observation, "result");
    const Json &error = member(observation, "error");
    const Json &data = firstMember(result, {"data", "structured_content"});
    const Json &shown = !data.is_null()                ? data
                        : hasMember(result, "content") ? member(result, "content")
                                                       : result;
    if (!error.is_null() || member(result, "is_error") == true) {
        const Json &words = error.is_null()     ? member(result, "content")
                            : error.is_object() ? wordsOf(error)
                                                : error;
        overview.passages.push_back({Style::Error, "error", textOfParts(words, longestDocument)});
    } else if (shown.is_object() && !shown.empty()) {
        overview.addObject(shown, "result", nullptr, 1);
    } else if (&shown == &member(result, "content")
               || !overview.addLarge({shown, result, "result"}, "result", 1)) {
        overview.passages.push_back({Style::Code, "result", textOfParts(shown, longestDocument)});
    }
    return overview.passages;
}

bool fitsOnCards(const Turn &turn)
{
    constexpr std::size_t mostCards = 10;
    const Json &observation = turn.observation();
    const auto isShort = [&](const Json &value) {
        return value.empty()
               || (!value.is_object() && !styleOfText({value, observation, {}})
                   && excerpt(value, 2 * longestPhrase).size() <= (value.is_array() ? 20 : longestPhrase));
    };
    return observation.is_object() && observation.size() <= mostCards
           && std::ranges::all_of(observation, isShort) && extrasOf(turn).empty();
}

Passages overviewDocument(const Turn &turn, const Schema &schema)
{
    Overview overview;
    const auto addAny = [&](const Json &value, const QString &name) {
        if (!overview.addLarge({value, *turn.result, name.toStdString()}, name, 1))
            overview.passages.push_back({Style::Code, name, excerpt(value, longestDocument / 10)});
    };
    if (const Json &parts = member(*turn.result, "reward_parts"); !parts.empty())
        addAny(parts, "reward");
    if (turn.observation().is_object())
        overview.addObject(turn.observation(), {}, &schema, 0);
    else if (!turn.observation().is_null())
        addAny(turn.observation(), "observation");
    for (const auto &[name, value] : extrasOf(turn)) {
        if (name != "reward_parts")
            addAny(*value, name);
    }
    if (const Json &metadata = member(turn.observation(), "metadata"); !metadata.empty())
        addAny(metadata, "metadata");
    return overview.passages;
}

QString rawJsonText(const Turn &turn, const FieldPath &path)
{
    constexpr qsizetype longest = 40'000;
    if (!path.empty())
        return excerpt(turn.field(path), longest, 2);
    const auto part = [](const char *name, const Json &value) {
        return compose("  \"%1\": %2", name, excerpt(value, longest, 2).replace('\n', "\n  "));
    };
    QStringList parts{part(turn.step == 0 ? "reset" : "action", turn.input), part("result", *turn.result),
                      part("state", *turn.state)};
    if (!turn.query.empty())
        parts.insert(1, part("query", turn.query));
    return "{\n" + parts.join(",\n") + "\n}";
}

} // namespace es
