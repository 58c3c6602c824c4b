#pragma once

#include "functions.h"

namespace es {

/// The bodies of OpenAI's chat completions and of Anthropic's messages.

struct ModelQuestion
{
    std::string model = {};
    QString system = {};
    /// As Conversation gives them.
    Json messages = {};
    /// Null to offer none.
    const Functions *functions = nullptr;
    qint64 maxTokens = 0;
    /// OpenAI's reasoning models know the limit only by another name.
    bool limitsCompletion = false;
    /// Whether earlier answers go back with their reasoning.
    bool returnsReasoning = true;
    std::optional<double> temperature = {};
    std::optional<std::uint64_t> seed = {};
};

struct ModelAnswer
{
    QString words = {};
    /// Their arguments may be a text that holds JSON, or fails to.
    std::vector<FunctionCall> calls = {};
    QString reasoning = {};
    /// Members that the provider wants back with the message. Anthropic's are under "thinking_blocks".
    Json returned = {};
    /// A sentence, if the answer is not whole.
    QString flaw = {};
    /// Nothing if the server does not say.
    std::optional<qint64> inputTokens = {};
    std::optional<qint64> outputTokens = {};
};

/// The members of a message that hold its reasoning, as OpenAI-compatible servers name them.
inline constexpr std::array reasoningMembers{"reasoning_content", "reasoning", "reasoning_details"};

Json openAiBody(const ModelQuestion &question);
Json anthropicBody(const ModelQuestion &question);

/// Nothing if `body` is no such answer.
std::optional<ModelAnswer> readOpenAiAnswer(const Json &body);
std::optional<ModelAnswer> readAnthropicAnswer(const Json &body);

} // namespace es
