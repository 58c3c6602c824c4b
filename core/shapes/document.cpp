#include "document.h"

#include "captions.h"
#include "textparts.h"

#include "core/base/text.h"

namespace es {
namespace {

using Style = Passage::Style;

constexpr std::size_t mostPassages = 80;

const Json &speakerOf(const Json &message)
{
    return firstMember(message, {"role", "sender", "sender_id", "speaker", "author", "from"});
}

bool hasProgramOutput(const Json &value)
{
    return member(value, "stdout").is_string()
           || (member(value, "output").is_string()
               && (hasMember(value, "error") || hasMember(value, "exit_code")));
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

} // namespace

std::optional<Style> styleOfText(const ObservedField &field)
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
    // A comment in Python begins as a heading does.
    if (!start.contains("```") && !languageOf({}, start).isEmpty())
        return Style::Code;
    if (start.contains(markup))
        return Style::Markdown;
    return start.contains('\n') && start.contains(aligned) ? Style::Code : Style::Prose;
}

bool looksLikeDiff(const QString &text)
{
    static const QRegularExpression hunk(R"(^(@@ .*@@|--- .*\n\+\+\+ ))",
                                         QRegularExpression::MultilineOption);
    return text.contains(hunk);
}

QString languageOf(const QString &name, const QString &text)
{
    struct Sign
    {
        const char *language;
        QRegularExpression name;
        QRegularExpression text;
    };
    const auto sign = [](const char *language, const QString &names, const char *pattern) {
        return Sign{language, QRegularExpression("(?i)(^|[._])(" + names + ")($|_)"),
                    QRegularExpression(pattern)};
    };
    static const std::array signs{
        sign("sql", "sql|ddl",
             R"(\A\s*(SELECT\s|(?i)(select\s[^.?]*\sfrom\s|create table\s|insert into\s)))"),
        sign("py", "python|py",
             R"((?m)^\s*(def \w+\(|class \w+.*:$|import [\w.]+( as \w+)?$|from [\w.]+ import |print\())"),
        sign("cpp", "cpp|java|javascript|js",
             R"((?m)^\s*(#include [<"]|function \w+\(|public (static|class) |(const|let) \w+ = ))"),
        sign("sh", "bash|shell|cmd", R"(\A#!/.*sh\b)"),
        sign("yaml", "yaml|yml", R"(\A(---\n|apiVersion: ))")};
    const QString start = text.left(2000);
    const auto found = std::ranges::find_if(
        signs, [&](const Sign &each) { return name.contains(each.name) || start.contains(each.text); });
    return found == signs.end() ? QString() : found->language;
}

bool looksLikeMarkdown(const ObservedField &field)
{
    return !hasProgramOutput(field.parent) && styleOfText(field) == Style::Markdown;
}

bool looksLikeCode(const ObservedField &field)
{
    return !hasProgramOutput(field.parent) && styleOfText(field) == Style::Code;
}

Passages textDocument(const Json &value, Style style)
{
    const QString text = excerpt(value, longestDocument, 2);
    return value.is_null() ? Passages()
                           : Passages{{.style = style, .text = text, .language = languageOf({}, text)}};
}

bool looksLikeChat(const ObservedField &field)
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

Passages chatDocument(const Json &messages)
{
    Passages passages;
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

bool looksLikeToolResult(const ObservedField &field)
{
    return member(field.value, "tool_name").is_string()
           && (hasMember(field.value, "result") || hasMember(field.value, "error"));
}

bool looksLikeTerminal(const ObservedField &field)
{
    return hasProgramOutput(field.value) && !looksLikeToolResult(field);
}

Passages terminalDocument(const Json &value, const Turn &turn)
{
    Passages passages;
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

} // namespace es
