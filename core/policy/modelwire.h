#pragma once

#include "functions.h"

namespace es {

/// The bodies of OpenAI's chat completions and of Anthropic's messages.

struct ModelQuestion
{
    std::string model = {};
    QString system = {};
    /// The messages as Conversation gives them.
    Json messages = {};
    /// Null to offer no functions.
    const Functions *functions = nullptr;
    qint64 maxTokens = 0;
    /// Sends the limit as `max_completion_tokens`, the only name that OpenAI's reasoning models accept.
    bool limitsCompletion = false;
    /// Whether earlier answers go back with their reasoning.
    bool returnsReasoning = true;
    std::optional<double> temperature = {};
    std::optional<std::uint64_t> seed = {};
};

struct ModelAnswer
{
    QString output = {};
    /// A call's arguments may be a string of JSON, which may be malformed.
    std::vector<FunctionCall> calls = {};
    QString reasoning = {};
    /// Members that the provider wants back with the message. Anthropic's are under "thinking_blocks".
    Json returned = {};
    /// Says why the answer is incomplete. Empty if it is complete.
    QString flaw = {};
    /// Nothing if the server does not say.
    std::optional<qint64> inputTokens = {};
    std::optional<qint64> outputTokens = {};
};

/// The members of a message that hold its reasoning, as OpenAI-compatible servers name them.
inline constexpr std::array reasoningMembers{"reasoning_content", "reasoning", "reasoning_details"};

Json openAiBody(const ModelQuestion &question);
Json anthropicBody(const ModelQuestion &question);

/// These return nothing if `body` is not an answer in that provider's format.
std::optional<ModelAnswer> readOpenAiAnswer(const Json &body);
std::optional<ModelAnswer> readAnthropicAnswer(const Json &body);

} // namespace es
