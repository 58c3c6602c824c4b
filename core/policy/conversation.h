#pragma once

#include "agentview.h"
#include "functions.h"

#include "core/episode/turn.h"

#include <deque>

namespace es {

/// An episode as chat messages in OpenAI's form, without a system prompt.
class Conversation
{
public:
    /// The limit on a text sent to a model. A longer one loses its middle, since a question often comes last.
    static constexpr qsizetype longestText = 40'000;

    /// The model output that came with an action.
    struct Said
    {
        QString output = {};
        /// Members for the assistant's message and for its call, such as the model's reasoning.
        Json ofMessage = {};
        Json ofCall = {};
        /// The action is a further function call in the previous answer.
        bool continuesAnswer = false;
    };

    /// `functions` must outlive this.
    Conversation(const Functions &functions, AgentView view, const Json &resetResult, bool cutsTexts);

    void addStep(const Json &action, const Said &said, const Json &result);
    /// Takes what the model said from the turn's note.
    void addStoredStep(const Turn &turn);
    /// Leaves the text of a web page out of all turns but the last few, so that a long episode fits a
    /// context.
    void dropOldPages();

    /// Each step is a function call and its result.
    const Json &withCalls() const { return m_withCalls; }
    /// Each step is JSON in the assistant's text, and the user's answer.
    const Json &asText() const { return m_asText; }
    /// How many characters have been left out of long texts.
    qint64 cutCharacters() const { return m_cutCharacters; }

private:
    struct Page
    {
        std::size_t indexWithCalls;
        std::size_t indexAsText;
        std::string contentWithoutPage;
    };

    /// Returns the content of the next message, which is the same in both lists.
    std::string contentOf(const Json &result);
    void cutLongTexts(Json &value);

    const Functions &m_functions;
    const AgentView m_view;
    const bool m_cutsTexts;
    Json m_withCalls = Json::array();
    Json m_asText = Json::array();
    std::size_t m_lastAnswer = 0;
    qint64 m_cutCharacters = 0;
    /// The messages that still hold the text of a web page.
    std::deque<Page> m_pages;
};

Json chatMessage(const char *role, const QString &content);
/// The members that give an assistant's message the reasoning in a turn's note.
Json reasoningIn(const Json &note);

} // namespace es
