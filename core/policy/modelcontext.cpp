#include "modelcontext.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"

namespace es {
namespace {

/// In one pass, so that a description may itself hold "{name}".
QString filledPrompt(const QString &prompt, const EnvSpec &envSpec)
{
    QStringList parts = prompt.split("{description}");
    parts.replaceInStrings("{name}", envSpec.title);
    return parts.join(textOf(member(envSpec.description.metadata, "description"))).trimmed();
}

} // namespace

ModelContext::ModelContext(const PolicySettings &settings, const EnvSpec &envSpec)
    : functions(envSpec.description, envSpec.tools),
      view{envSpec.secretFields, settings.showsRewards, functions.areTools()},
      m_tools(envSpec.tools),
      m_prompt(filledPrompt(settings.prompt, envSpec)),
      m_isHosted(settings.isHosted())
{
}

ModelContext::ModelContext(const Description &description, const Json &briefing)
    : functions(description, member(briefing, "tools")),
      view{textsOf(member(briefing, "secret")), member(briefing, "rewards") == true, functions.areTools()}
{
}

Json ModelContext::briefing() const
{
    return {{"tools", m_tools}, {"secret", jsonList(view.secretFields)}, {"rewards", view.showsRewards}};
}

// Some servers drop the functions without saying so, and then the model sees only these instructions.
QString ModelContext::instructions(bool withFunctions) const
{
    return (withFunctions ? "Call a function. If you cannot: " : "") + functions.instructions();
}

QString ModelContext::system(bool withFunctions) const
{
    return (m_prompt + "\n\n" + (withFunctions && m_isHosted ? QString() : instructions(withFunctions)))
        .trimmed();
}

Json ModelContext::messages(const Conversation &conversation, const Json &invalidAnswers,
                            bool withFunctions) const
{
    Json messages = withFunctions ? conversation.withCalls() : conversation.asText();
    for (const Json &invalid : itemsOf(invalidAnswers)) {
        const QString answer = textOf(member(invalid, "answer"));
        messages.push_back(chatMessage("assistant", answer.isEmpty() ? "(nothing)" : answer));
        messages.push_back(
            chatMessage("user", compose("That answer cannot be used. %1\n%2",
                                        textOf(member(invalid, "reason")), instructions(withFunctions))));
    }
    return messages;
}

std::string requestMark(const ModelQuestion &question)
{
    std::string texts = question.system.toStdString();
    if (question.functions) {
        for (const Functions::Function &function : question.functions->all())
            texts += dumpJson({function.name, function.description, function.parameters});
    }
    for (const Json &message : question.messages) {
        texts += dumpJson(member(message, "content"));
        for (const Json &call : member(message, "tool_calls"))
            texts += dumpJson(member(call, "function"));
    }
    return shortHash(QByteArray::fromStdString(texts)).toStdString();
}

} // namespace es
