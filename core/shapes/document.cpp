#include "document.h"

#include "captions.h"
#include "picture.h"
#include "records.h"

#include "core/base/text.h"

namespace es {
namespace {

using Style = Passage::Style;

constexpr qsizetype longestDocument = 20'000;
constexpr qsizetype longestPhrase = 60;
constexpr std::size_t mostPassages = 80;

const Json &firstMember(const Json &object, std::initializer_list<const char *> names)
{
    const auto *name =
        std::ranges::find_if(names, [&](const char *one) { return !member(object, one).is_null(); });
    return member(object, name == names.end() ? "" : *name);
}

const Json &speakerOf(const Json &message)
{
    return firstMember(message, {"role", "sender", "sender_id", "speaker", "author", "from"});
}

const Json &wordsOf(const Json &message)
{
    return firstMember(message, {"content", "text", "message"});
}

/// A text, or the texts of a list of parts as MCP and chat APIs send them.
QString textOfParts(const Json &content, qsizetype length)
{
    if (!content.is_array())
        return content.is_null() ? QString() : excerpt(content, length, 2);
    QString text;
    for (auto part = content.begin(); part != content.end() && text.size() < length; ++part) {
        const Json &words = hasMember(*part, "text") ? member(*part, "text") : *part;
        text += (words.is_object() ? compose("[%1]", excerpt(member(words, "type"), longestPhrase))
                                   : excerpt(words, length - text.size()))
                + '\n';
    }
    return text.trimmed();
}

/// The end of a program's output, without the codes that colour it and move the cursor.
QString terminalText(const Json &output)
{
    static const QRegularExpression escapes(
        R"(\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[ -/]*[0-~]))");
    constexpr std::size_t longest = longestDocument / 2;
    const auto *text = output.get_ptr<const std::string *>();
    if (!text)
        return textOfParts(output, longest);
    const std::size_t start = text->size() - std::min(text->size(), longest);
    QString end = withPlainLineEnds((start > 0 ? "…" : "") + toQString(text->substr(start)).remove(escapes));
    return end.endsWith('\n') ? end.chopped(1) : end;
}

class Overview
{
public:
    Document passages;

    /// Short values gather in one table, where the first of them stands.
    void addObject(const Json &object, const QString &label, const Schema *schema, int depth)
    {
        std::optional<std::size_t> table;
        for (auto entry = object.begin(); entry != object.end() && m_budget > 0; ++entry) {
            const Field field{*entry, object, entry.key(),
                              schema ? schema->shape().property(entry.key()) : nullptr};
            const QString name = shortened(toQString(entry.key()), longestPhrase);
            m_budget -= longestDocument / 200;
            if (entry.key() == "metadata" && (depth == 0 || entry->empty()))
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
    bool addLarge(const Field &field, const QString &label, int depth)
    {
        constexpr int deepest = 3;
        constexpr qsizetype longestText = 6000;
        const Json &value = field.value;
        if (value.empty() || looksLikePicture(field))
            return false;
        if (const std::optional<Style> style = styleOfText(field))
            add({*style, label, excerpt(value, longestText)});
        else if (looksLikeRecords(field))
            addTable(value, label);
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
    static QString shortValue(const Field &field)
    {
        if (looksLikePicture(field))
            return "image";
        const QString whole = excerpt(field.value, 2 * longestPhrase);
        return field.value.is_number() || (field.value.is_structured() && whole.size() > longestPhrase)
                   ? valueCaption(field.value)
                   : whole;
    }

    void add(Passage passage)
    {
        m_budget -= passage.text.size();
        passages.push_back(std::move(passage));
    }

    void addTable(const Json &value, const QString &label)
    {
        constexpr int mostRows = 10;
        constexpr qsizetype mostColumns = 7;
        const Records records(value);
        const bool isCut = records.rowCount() > mostRows || records.headings().size() > mostColumns;
        Passage table{Style::Table,
                      isCut ? compose("%1 (part of %2)", label, counted(records.rowCount(), "record"))
                            : label};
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

std::optional<Style> styleOfText(const Field &field)
{
    static const QRegularExpression codeNames(
        R"((^|_)(code|source|script|sql|diff|patch|html|axtree|ddl|yaml|logs?)($|_))");
    static const QRegularExpression markup(R"(^(#{1,4} \S|```|\|.*\|\n\|[ :|-]+$)|\*\*\w[^*\n]*\*\*)",
                                           QRegularExpression::MultilineOption);
    static const QRegularExpression aligned(R"(\S  +\S|^(    |\t)|[│┃|] )",
                                            QRegularExpression::MultilineOption);
    constexpr qsizetype enough = 4000;
    const QString start = field.value.is_string() ? excerpt(field.value, enough) : QString();
    if (start.size() <= longestPhrase && !start.contains('\n'))
        return std::nullopt;
    if (field.isDescribedAs("markdown"))
        return Style::Markdown;
    if (field.isNamed(codeNames) || (field.schema && field.schema->format.startsWith("text/x-")))
        return Style::Code;
    if (start.contains(markup))
        return Style::Markdown;
    return start.contains('\n') && start.contains(aligned) ? Style::Code : Style::Prose;
}

Document textDocument(const Json &value, Style style)
{
    return value.is_null() ? Document() : Document{{style, {}, excerpt(value, longestDocument, 2)}};
}

bool looksLikeChat(const Field &field)
{
    static const QRegularExpression names("^(messages|chat|conversation|dialogue)(_history)?$");
    if (!field.value.is_array())
        return false;
    if (!field.value.empty())
        return !speakerOf(field.value.front()).is_null() && !wordsOf(field.value.front()).is_null()
               && !hasMember(field.value.front(), "subject");
    const Schema *message = field.schema ? field.schema->shape().items : nullptr;
    return message && message->shape().property("content") && field.isNamed(names);
}

Document chatDocument(const Json &messages)
{
    Document passages;
    qsizetype budget = longestDocument;
    // From the latest back, since the earliest are the ones to leave out.
    for (auto message = messages.rbegin(); messages.is_array() && message != messages.rend(); ++message) {
        if (budget <= 0 || passages.size() == mostPassages) {
            passages.push_back({Style::Prose, counted(messages.rend() - message, "earlier message")});
            break;
        }
        const Json &speaker = speakerOf(*message);
        const QString name = speaker.is_number()
                                 ? (speaker < 0 ? "environment" : "player " + jsonText(speaker))
                                 : textOfParts(speaker, longestPhrase);
        const QString text =
            textOfParts(message->is_object() && !wordsOf(*message).is_null() ? wordsOf(*message) : *message,
                        longestDocument / 4);
        budget -= text.size();
        passages.push_back({Style::Prose,
                            name,
                            text.trimmed(),
                            {},
                            name == "assistant" || name == "agent" || name == "player 0"});
    }
    std::ranges::reverse(passages);
    return passages;
}

bool looksLikeTerminal(const Json &value)
{
    return member(value, "stdout").is_string()
           || (member(value, "output").is_string()
               && (hasMember(value, "error") || hasMember(value, "exit_code")));
}

Document terminalDocument(const Json &value, const Turn &turn)
{
    Document passages;
    const Json &command = firstMember(turn.input, {"code", "command", "core_code", "cmd", "script", "query"});
    if (turn.step > 0)
        passages.push_back(
            {Style::Code,
             "input",
             command.is_null() ? actionCaption(turn.input) : excerpt(command, longestDocument / 10),
             {},
             true});
    if (!value.is_object())
        passages.push_back({Style::Code, "output", terminalText(value)});
    for (const auto &[name, style] : {std::pair("stdout", Style::Code),
                                      {"output", Style::Code},
                                      {"stderr", Style::Error},
                                      {"error", Style::Error}}) {
        if (const QString text = terminalText(member(value, name)); !text.isEmpty())
            passages.push_back({style, name, text});
    }
    if (const Json &code = firstMember(value, {"exit_code", "returncode", "return_code"});
        turn.step > 0 && code.is_number())
        passages.push_back({code == 0 ? Style::Prose : Style::Error, "exit code " + jsonText(code)});
    return passages;
}

bool looksLikeToolResult(const Json &value)
{
    return member(value, "tool_name").is_string()
           && (hasMember(value, "result") || hasMember(value, "error"));
}

Document toolDocument(const Json &observation, const Turn &turn)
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

Document overviewDocument(const Turn &turn, const Schema &schema)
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

} // namespace es
