#include "modelwire.h"

#include "conversation.h"

namespace es {

namespace {

std::optional<qint64> tokenCount(const Json &body, std::initializer_list<const char *> names)
{
    std::optional<qint64> total;
    for (const char *name : names) {
        const Json &count = member(member(body, "usage"), name);
        if (count.is_number() && count >= 0 && count <= std::numeric_limits<int>::max())
            total = total.value_or(0) + count.get<qint64>();
    }
    return total;
}

/// A message's content is a string or a list of blocks.
QString textInContent(const Json &content)
{
    QString text = textOf(content);
    for (const Json &block : content) {
        if (member(block, "type") == "text")
            text += textOf(member(block, "text"));
    }
    return text;
}

QString flawOf(const Json &stopReason)
{
    if (stopReason == "length" || stopReason == "max_tokens")
        return "It reached the limit of tokens.";
    if (stopReason == "model_context_window_exceeded" || stopReason == "model_length")
        return "It reached the end of the model's context.";
    if (stopReason == "refusal" || stopReason == "content_filter")
        return "The provider refused it or filtered it.";
    return stopReason == "error" || stopReason == "insufficient_system_resource"
               ? "The provider broke it off."
               : "";
}

Json anthropicMessage(const Json &message)
{
    const Json &content = message["content"];
    Json blocks(itemsOf(member(message, "thinking_blocks")));
    if (message["role"] == "tool")
        blocks.push_back(
            {{"type", "tool_result"}, {"tool_use_id", message["tool_call_id"]}, {"content", content}});
    else if (!isEmptyText(content))
        blocks.push_back({{"type", "text"}, {"text", content}});
    for (const Json &call : member(message, "tool_calls")) {
        blocks.push_back(
            {{"type", "tool_use"},
             {"id", call["id"]},
             {"name", call["function"]["name"]},
             {"input", parseJson(textOf(call["function"]["arguments"])).value_or(Json::object())}});
    }
    return {{"role", message["role"] == "assistant" ? "assistant" : "user"}, {"content", std::move(blocks)}};
}

} // namespace

Json openAiBody(const ModelQuestion &question)
{
    Json body{{"model", question.model}, {"messages", Json::array()}};
    if (!question.system.isEmpty())
        body["messages"].push_back(chatMessage("system", question.system));
    for (Json message : question.messages) {
        message.erase("name");
        for (const char *name : reasoningMembers) {
            if (!question.returnsReasoning)
                message.erase(name);
        }
        body["messages"].push_back(std::move(message));
    }
    body[question.limitsCompletion ? "max_completion_tokens" : "max_tokens"] = question.maxTokens;
    if (question.temperature)
        body["temperature"] = *question.temperature;
    if (question.seed)
        body["seed"] = *question.seed;
    if (!question.functions)
        return body;
    for (const Functions::Function &function : question.functions->all()) {
        const Json definition{{"name", function.name},
                              {"description", function.description},
                              {"parameters", function.parameters}};
        body["tools"].push_back({{"type", "function"}, {"function", definition}});
    }
    return body;
}

Json anthropicBody(const ModelQuestion &question)
{
    Json body{{"model", question.model}, {"max_tokens", question.maxTokens}};
    if (!question.system.isEmpty())
        body["system"] = question.system.toStdString();
    for (const Json &message : question.messages)
        body["messages"].push_back(anthropicMessage(message));
    if (question.temperature)
        body["temperature"] = *question.temperature;
    if (!question.functions)
        return body;
    for (const Functions::Function &function : question.functions->all())
        body["tools"].push_back({{"name", function.name},
                                 {"description", function.description},
                                 {"input_schema", function.parameters}});
    return body;
}

std::optional<ModelAnswer> readOpenAiAnswer(const Json &body)
{
    const Json &choices = member(body, "choices");
    if (!choices.is_array() || choices.empty() || !member(choices[0], "message").is_object())
        return std::nullopt;
    const Json &message = choices[0]["message"];
    ModelAnswer answer{
        .output = textInContent(member(message, "content")) + textOf(member(message, "refusal")),
        .flaw = flawOf(textOf(member(message, "refusal")).isEmpty() ? member(choices[0], "finish_reason")
                                                                    : Json("refusal")),
        .inputTokens = tokenCount(body, {"prompt_tokens"}),
        .outputTokens = tokenCount(body, {"completion_tokens"})};
    for (const Json &call : member(message, "tool_calls")) {
        const Json &function = member(call, "function");
        answer.calls.push_back({stringOf(member(function, "name")), member(function, "arguments")});
        if (hasMember(call, "extra_content"))
            answer.calls.back().returned["extra_content"] = call["extra_content"];
    }
    for (const char *name : reasoningMembers) {
        if (!member(message, name).is_null())
            answer.returned[name] = message[name];
        if (answer.reasoning.isEmpty())
            answer.reasoning = textOf(member(message, name));
    }
    if (hasMember(message, "extra_content"))
        answer.returned["extra_content"] = message["extra_content"];
    return answer;
}

std::optional<ModelAnswer> readAnthropicAnswer(const Json &body)
{
    const Json &content = member(body, "content");
    if (!content.is_array())
        return std::nullopt;
    ModelAnswer answer{.output = textInContent(content),
                       .flaw = flawOf(member(body, "stop_reason")),
                       .inputTokens = tokenCount(
                           body, {"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"}),
                       .outputTokens = tokenCount(body, {"output_tokens"})};
    for (const Json &block : content) {
        if (member(block, "type") == "tool_use")
            answer.calls.push_back({stringOf(member(block, "name")), member(block, "input")});
        if (member(block, "type") == "thinking" || member(block, "type") == "redacted_thinking") {
            answer.returned["thinking_blocks"].push_back(block);
            answer.reasoning += textOf(member(block, "thinking"));
        }
    }
    return answer;
}

} // namespace es
