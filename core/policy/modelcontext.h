#pragma once

#include "conversation.h"
#include "modelwire.h"
#include "policy.h"

namespace es {

/// What all episodes of a run ask a model with.
class ModelContext
{
public:
    ModelContext(const PolicySettings &settings, const EnvSpec &envSpec);
    /// The context of a stored episode. `briefing` is what briefing() gave, and the system prompt is not in
    /// it.
    ModelContext(const Description &description, const Json &briefing);

    /// What an episode has to store so that the requests can be worked out again.
    Json briefing() const;

    QString system(bool withFunctions) const;
    /// The conversation so far, and then each of the step's `invalidAnswers` with the reason to try again.
    Json messages(const Conversation &conversation, const Json &invalidAnswers, bool withFunctions) const;

    const Functions functions;
    const AgentView view;

private:
    QString instructions(bool withFunctions) const;

    const Json m_tools;
    const QString m_prompt;
    const bool m_isHosted = false;
};

/// A hash of a request's texts, calls and functions. It leaves out what a provider wants back, which is not
/// stored.
std::string requestMark(const ModelQuestion &question);

} // namespace es
