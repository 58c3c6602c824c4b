#include "conversation.h"

#include "core/base/text.h"
#include "core/episode/webobservation.h"

namespace es {

namespace {

void cutLongTexts(Json &value, qsizetype longest)
{
    if (value.is_structured()) {
        for (Json &part : value)
            cutLongTexts(part, longest);
    } else if (const QString text = textOf(value); text.size() > longest) {
        value = compose("%1 [%2 more characters are left out]", text.left(longest), text.size() - longest)
                    .toStdString();
    }
}

/// FastMCP gives a tool's result three times over.
void unwrapToolResult(Json &observation)
{
    if (const Json &result = member(observation, "result");
        hasMember(result, "content") && !member(result, "data").is_null())
        observation["result"] = Json(result["data"]);
}

/// What is left is what a person would have. The apps' state would give answers away.
void trimWebPage(Json &observation)
{
    for (const char *name : {"screenshot", "metadata", "app_state"})
        observation.erase(name);
    if (isEmptyText(observation["axtree_txt"]))
        return;
    for (const char *name : {"html", "pruned_html"})
        observation.erase(name);
    if (member(observation, "text") == member(observation, "axtree_txt"))
        observation.erase("text");
}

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

Conversation::Conversation(const Functions &functions, const Json &resetResult, qsizetype longestText)
    : m_functions(functions), m_longestText(longestText)
{
    m_withCalls.push_back({{"role", "user"}, {"content", contentOf(resetResult)}});
    m_asText = m_withCalls;
}

void Conversation::addStep(const Json &action, const QString &words, const Json &result)
{
    const FunctionCall call = m_functions.callOf(action);
    // Nine letters and digits, which is all that Mistral's templates take.
    const std::string id =
        QString::asprintf("call%05d", static_cast<int>(m_withCalls.size() / 2)).toStdString();
    const std::string content = contentOf(result);
    const Json function{{"name", call.name}, {"arguments", dumpJson(call.arguments)}};
    m_withCalls.push_back(chatMessage("assistant", words));
    m_withCalls.back()["tool_calls"].push_back({{"id", id}, {"type", "function"}, {"function", function}});
    m_withCalls.push_back(
        {{"role", "tool"}, {"tool_call_id", id}, {"name", call.name}, {"content", content}});

    const bool holdsAction = m_functions.actionInText(words).has_value();
    m_asText.push_back(chatMessage(
        "assistant", holdsAction ? words : (words + '\n' + m_functions.textOf(action)).trimmed()));
    m_asText.push_back({{"role", "user"}, {"content", content}});
}

void Conversation::dropOldPages()
{
    // Enough to carry what one app says over to another.
    constexpr std::size_t kept = 3;
    for (; m_pages.size() > kept; m_pages.pop_front()) {
        const auto &[index, content] = m_pages.front();
        m_withCalls[index]["content"] = m_asText[index]["content"] = content;
    }
}

std::string Conversation::contentOf(const Json &result)
{
    // Not `info` and its like, which are for the trainer and may give the answer away.
    Json shown{{"observation", member(result, "observation")},
               {"reward", member(result, "reward")},
               {"done", member(result, "done")}};
    if (hasMember(shown["observation"], "metadata") && shown["observation"]["metadata"].empty())
        shown["observation"].erase("metadata");
    if (m_functions.areTools())
        unwrapToolResult(shown["observation"]);
    const bool isPage = looksLikeWebPage(shown["observation"]);
    if (isPage)
        trimWebPage(shown["observation"]);
    if (m_longestText > 0)
        cutLongTexts(shown, m_longestText);
    // After the first, each follows a message of the assistant's that is not there yet.
    if (isPage)
        m_pages.emplace_back(m_withCalls.empty() ? 0 : m_withCalls.size() + 1,
                             dumpJson(withoutPageText(shown)));
    return dumpJson(shown);
}

} // namespace es
