#pragma once

#include "functions.h"

#include <deque>

namespace es {

/// An episode as chat messages in OpenAI's form, without a system prompt.
class Conversation
{
public:
    /// A text within an observation is cut after `longestText` characters; 0 cuts none. `functions` must
    /// outlive this.
    Conversation(const Functions &functions, const Json &resetResult, qsizetype longestText = 0);

    void addStep(const Json &action, const QString &words, const Json &result);
    /// Leaves the text of a web page out of all turns but the last few, so that a long episode fits a
    /// context.
    void dropOldPages();

    /// Each step is a function call and its result.
    const Json &withCalls() const { return m_withCalls; }
    /// Each step is JSON in the assistant's text, and the user's answer.
    const Json &asText() const { return m_asText; }

private:
    /// Of the next message that is not the assistant's.
    std::string contentOf(const Json &result);

    const Functions &m_functions;
    const qsizetype m_longestText;
    Json m_withCalls = Json::array();
    Json m_asText = Json::array();
    /// For each message that still holds a page: its index, and its content without the page.
    std::deque<std::pair<std::size_t, std::string>> m_pages;
};

Json chatMessage(const char *role, const QString &content);

} // namespace es
