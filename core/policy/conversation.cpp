#include "conversation.h"

#include "core/base/text.h"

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

std::string Conversation::contentOf(const Json &result) const
{
    // Not `info` and its like, which are for the trainer and may give the answer away.
    Json shown{{"observation", member(result, "observation")},
               {"reward", member(result, "reward")},
               {"done", member(result, "done")}};
    if (hasMember(shown["observation"], "metadata") && shown["observation"]["metadata"].empty())
        shown["observation"].erase("metadata");
    if (m_functions.areTools())
        unwrapToolResult(shown["observation"]);
    if (m_longestText > 0)
        cutLongTexts(shown, m_longestText);
    return dumpJson(shown);
}

} // namespace es
