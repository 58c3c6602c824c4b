#include "suggestions.h"

#include "graph.h"
#include "places.h"
#include "textparts.h"

#include "core/schema/validator.h"

namespace es {
namespace {

/// From "one of: buy, sell", "buy | sell" or "'buy' or 'sell'".
std::vector<std::string> choicesInProse(const QString &description)
{
    static const QRegularExpression quoted(R"(['"`]([A-Za-z][\w-]*)['"`])");
    static const QRegularExpression listed(R"([\w-]+(?:(?:\s*[|,/]\s*(?:or\s+)?|\s+or\s+)[\w-]+)+)");
    static const QRegularExpression separator(R"(\s*[|,/]\s*(?:or\s+)?|\s+or\s+)");
    std::vector<std::string> words;
    for (const QRegularExpressionMatch &match : quoted.globalMatch(description))
        words.push_back(match.captured(1).toStdString());
    if (!words.empty())
        return words;
    for (const QString &word : listed.match(description).captured().split(separator, Qt::SkipEmptyParts))
        words.push_back(word.toStdString());
    return words;
}

/// A class's docstring often describes its fields, a line each.
QString lineAbout(const std::string &field, const QString &docstring)
{
    const QString name = toQString(field);
    for (const QString &line : docstring.split('\n')) {
        if (const QString start = line.trimmed();
            start.startsWith(name + ':') || start.startsWith(name + " ("))
            return start.section(':', 1);
    }
    return {};
}

/// From "0=up, 1=down" or "0: up; 1: down".
Suggestions numberedChoicesIn(const QString &description)
{
    static const QRegularExpression numbered(
        R"((?<![\w=.])(-?\d{1,9}) ?(?:=|:|->) ?([A-Za-z][\w-]*(?: [a-z][\w-]*(?=[,;.]|$))?))");
    Suggestions choices;
    for (const QRegularExpressionMatch &match : numbered.globalMatch(description))
        choices.push_back({match.captured(1).toInt(), match.captured(2)});
    return choices.size() > 1 ? choices : Suggestions();
}

class IdFinder
{
public:
    IdFinder(const std::string &field, const Json &observation) : m_field(field)
    {
        QStringList words = PlaceName::of(field).words;
        m_wantsId = !words.isEmpty() && (words.last() == "id" || words.last() == "ids");
        m_wantsPlace = PlaceName::of(field).mayNameNode || PlaceName::of(field).hasWord({"target", "to"});
        if (m_wantsId || (words.size() > 1 && words.last() == "name"))
            words.removeLast();
        m_stem = words.join('_');
        search(observation, {});
    }

    /// The ids from the likeliest source that has any.
    const std::vector<Json> &ids() const
    {
        return !m_ofList.empty()                          ? m_ofList
               : !m_ofBareList.empty()                    ? m_ofBareList
               : m_wantsPlace && !m_graph.nodes().empty() ? m_graph.nodes()
               : !m_ofName.empty() && !m_wantsPlace       ? m_ofName
                                                          : m_others;
    }

private:
    void search(const Json &value, const std::string &key)
    {
        if (--m_budget < 0 || (m_wantsPlace && value.is_structured() && m_graph.readEdges(key, value)))
            return;
        if (const Json inner = jsonInside(value); inner.is_structured())
            return search(inner, key);
        const bool isItsList = isListOf(key, m_stem) && (m_wantsId || key != m_field) && key.ends_with('s')
                               && !key.starts_with("legal_");
        for (auto item = value.begin(); value.is_structured() && item != value.end() && m_budget > 0;
             ++item) {
            if (value.is_array() || (isItsList && item->is_structured())) {
                const Json &id = item->is_object() ? idOf(*item, key) : *item;
                if (isItsList)
                    (item->is_structured() ? m_ofList : m_ofBareList)
                        .push_back(value.is_object() && !id.is_string() ? Json(item.key()) : id);
                else if (item->is_object() && (m_wantsId || m_wantsPlace))
                    m_others.push_back(id);
                search(*item, {});
                continue;
            }
            if (m_wantsId && (item.key() == m_field || item.key() == "id") && item->is_primitive())
                (item.key() == m_field ? m_ofName : m_others).push_back(*item);
            else if (m_wantsPlace && item->is_string() && PlaceName::of(item.key()).mayNameNode)
                m_others.push_back(*item);
            search(*item, item.key());
        }
    }

    const std::string &m_field;
    QString m_stem;
    bool m_wantsId = false;
    bool m_wantsPlace = false;
    int m_budget = 3000;
    std::vector<Json> m_ofList;
    /// Less likely, since `required_units` may list kinds and not ids.
    std::vector<Json> m_ofBareList;
    std::vector<Json> m_ofName;
    std::vector<Json> m_others;
    Graph m_graph;
};

} // namespace

Suggestions ActionField::choices() const
{
    const Schema &shape = schema.shape();
    const QString description =
        schema.description.isEmpty() ? lineAbout(name, docstring) : schema.description;
    if (!shape.types.empty() && !shape.allows(JsonType::String) && shape.allows(JsonType::Integer)) {
        Suggestions numbered = numberedChoicesIn(description);
        std::erase_if(numbered, [&](const Suggestion &each) { return !validate(shape, each.value).empty(); });
        if (!numbered.empty() && numbered.size() >= shape.choices.value_or(std::vector<Json>()).size())
            return numbered;
    }
    Suggestions found;
    for (const Json &choice : shape.choices.value_or(std::vector<Json>()))
        found.push_back({choice, plainText(choice)});
    if (isFreeText(shape) && !mayBeExecuted(name)) {
        for (const std::string &word : choicesInProse(description))
            found.push_back({word, toQString(word)});
    }
    return found;
}

Suggestions ActionField::idsIn(const Json &observation) const
{
    constexpr std::size_t most = 200;
    constexpr qsizetype longest = 60;
    const Schema &shape = schema.shape();
    Suggestions found;
    if (shape.choices || name.empty() || mayBeExecuted(name)
        || (!shape.allows(JsonType::String) && !shape.allows(JsonType::Integer)))
        return found;
    PlaceName::forget();
    const IdFinder finder(name, observation);
    for (Json id : finder.ids()) {
        const QString caption = id.is_string() || id.is_number_integer() ? plainText(id) : QString();
        if (!shape.allows(JsonType::Integer) && id.is_number())
            id = caption.toStdString();
        if (found.size() < most && !caption.isEmpty() && caption.size() <= longest
            && validateLeniently(shape, id).empty()
            && std::ranges::count(found, caption, &Suggestion::caption) == 0)
            found.push_back({std::move(id), caption});
    }
    return found;
}

SchemaDocument argumentsOf(const Json &tool)
{
    Json schema = member(tool, "input_schema");
    if (schema.is_object() && !hasMember(schema, "description"))
        schema["description"] = member(tool, "description");
    return SchemaDocument::compileOrOpen(schema);
}

bool isFreeText(const Schema &shape)
{
    return !shape.choices && !shape.pattern && shape.anyOf.empty() && shape.oneOf.empty()
           && (shape.types.empty() ? shape.properties.empty() : shape.allows(JsonType::String));
}

bool mayBeExecuted(const std::string &field)
{
    static const QRegularExpression names(
        "command|cmd|code|script|shell|bash|sql|query|path|file|dir(?!ection)|url|host|exec|program",
        QRegularExpression::CaseInsensitiveOption);
    return toQString(field).contains(names) && !toQString(field).endsWith("_type");
}

} // namespace es
