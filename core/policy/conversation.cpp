#include "conversation.h"

#include "core/base/text.h"
#include "core/episode/profile.h"

namespace es {

namespace {

Json withoutPageText(Json shown)
{
    const Json page = std::exchange(shown["observation"], Json::object());
    for (const char *name : {"url", "last_action_error"}) {
        if (!member(page, name).is_null())
            shown["observation"][name] = page[name];
    }
    return shown;
}

} // namespace

Json chatMessage(const char *role, const QString &content)
{
    return {{"role", role}, {"content", content.toStdString()}};
}

Json reasoningIn(const Json &note)
{
    return hasMember(note, "reasoning") ? Json{{"reasoning_content", note["reasoning"]}} : Json::object();
}

Conversation::Conversation(const Functions &functions, AgentView view, const Json &resetResult,
                           bool cutsTexts)
    : m_functions(functions), m_view(std::move(view)), m_cutsTexts(cutsTexts)
{
    m_withCalls.push_back({{"role", "user"}, {"content", contentOf(resetResult)}});
    m_asText = m_withCalls;
}

void Conversation::addStep(const Json &action, const Said &said, const Json &result)
{
    const FunctionCall call = m_functions.callOf(action);
    // Nine letters and digits, which is all that Mistral's templates take.
    const std::string id = QString::asprintf("call%05d", static_cast<int>(m_asText.size() / 2)).toStdString();
    const auto withMembers = [](Json object, const Json &more) {
        if (more.is_object())
            object.update(more);
        return object;
    };
    if (!said.continuesAnswer || m_lastAnswer == 0) {
        m_lastAnswer = m_withCalls.size();
        m_withCalls.push_back(withMembers(chatMessage("assistant", said.output), said.ofMessage));
    }
    const Json function{{"name", call.name}, {"arguments", dumpJson(call.arguments)}};
    m_withCalls[m_lastAnswer]["tool_calls"].push_back(
        withMembers({{"id", id}, {"type", "function"}, {"function", function}}, said.ofCall));
    const bool holdsAction = m_functions.actionInText(said.output).has_value();
    m_asText.push_back(withMembers(
        chatMessage("assistant",
                    holdsAction ? said.output : (said.output + '\n' + m_functions.textOf(action)).trimmed()),
        said.ofMessage));

    const std::string content = contentOf(result);
    m_withCalls.push_back(
        {{"role", "tool"}, {"tool_call_id", id}, {"name", call.name}, {"content", content}});
    m_asText.push_back({{"role", "user"}, {"content", content}});
}

void Conversation::addStoredStep(const Turn &turn)
{
    const Json &note = turn.note;
    addStep(turn.input,
            {textOf(member(note, "words")), reasoningIn(note), {}, member(note, "same_answer") == true},
            *turn.result);
}

void Conversation::dropOldPages()
{
    // Enough to carry what one app says over to another.
    constexpr std::size_t kept = 3;
    for (; m_pages.size() > kept; m_pages.pop_front()) {
        const Page &page = m_pages.front();
        m_withCalls[page.indexWithCalls]["content"] = m_asText[page.indexAsText]["content"] =
            page.contentWithoutPage;
    }
}

std::string Conversation::contentOf(const Json &result)
{
    Json shown = m_view.of(result, m_withCalls.empty());
    if (m_cutsTexts)
        cutLongTexts(shown);
    if (looksLikeWebPage(shown["observation"]))
        m_pages.push_back({m_withCalls.size(), m_asText.size(), dumpJson(withoutPageText(shown))});
    return dumpJson(shown);
}

void Conversation::cutLongTexts(Json &value)
{
    if (value.is_structured()) {
        for (Json &part : value)
            cutLongTexts(part);
    } else if (const QString text = textOf(value); text.size() > longestText) {
        m_cutCharacters += text.size() - longestText;
        value = compose("%1 [%2 characters are left out] %3", text.left(longestText / 2),
                        text.size() - longestText, text.right(longestText / 2))
                    .toStdString();
    }
}

} // namespace es
