#include "sentrequest.h"

#include "modelcontext.h"

#include "core/base/text.h"
#include "core/shapes/textparts.h"

namespace es {
namespace {

using enum Passage::Style;

Conversation conversationUpTo(const Episode &episode, int lastIndex, const ModelContext &context)
{
    Conversation conversation(context.functions, context.view, *episode.turnWithoutState(0).result, true);
    for (int index = 1; index <= lastIndex; ++index) {
        conversation.addStoredStep(episode.turnWithoutState(index));
        conversation.dropOldPages();
    }
    return conversation;
}

Passage passageOf(const Json &message)
{
    QStringList lines{textOf(member(message, "content"))};
    for (const Json &call : member(message, "tool_calls"))
        lines << compose("%1(%2)", textOf(call["function"]["name"]), textOf(call["function"]["arguments"]));
    const QString role = textOf(member(message, "role"));
    return {Code, role, lines.join('\n').trimmed(), {}, role == "assistant"};
}

Passages requestPassages(Passage heading, const ModelQuestion &question)
{
    const Json &messages = question.messages;
    Passages passages{std::move(heading), {Code, "system", question.system}};
    if (question.functions) {
        for (const Functions::Function &function : question.functions->all())
            passages.push_back(
                {Code, "function " + toQString(function.name),
                 compose("%1\n%2", function.description, jsonText(function.parameters)).trimmed()});
    }
    passages.push_back(passageOf(messages.front()));
    // From the latest back, since a page lays out only so much at once.
    Passages later;
    qsizetype budget = 4 * longestDocument;
    std::size_t left = messages.size() - 1;
    for (; left > 0 && budget > 0; --left)
        budget -= later.emplace_back(passageOf(messages[left])).text.size() + longestDocument / 100;
    if (left > 0)
        passages.push_back(
            {Prose, counted(static_cast<qint64>(left), "more message") + " of the request would be here"});
    passages.insert(passages.end(), later.rbegin(), later.rend());
    return passages;
}

/// The note of the latest step up to `index` that has the member `name`. Null if there is none.
Json latestNoteWith(const char *name, const Episode &episode, int index)
{
    for (; index > 0; --index) {
        if (Json note = episode.turnWithoutState(index).note; hasMember(note, name))
            return note;
    }
    return nullptr;
}

} // namespace

Passages sentRequestDocument(const Episode &episode, int index, const std::optional<NextModel> &next)
{
    int step = std::min(std::max(index, 1), episode.stepCount());
    while (step > 1 && member(episode.turnWithoutState(step).note, "same_answer") == true)
        --step;
    const Json note = episode.turnWithoutState(step).note;
    if (hasMember(note, "request")) {
        const Json briefed = latestNoteWith("briefing", episode, step);
        const ModelContext context(episode.header().description, member(briefed, "briefing"));
        const bool withFunctions = member(note, "as_text") != true;
        const ModelQuestion question{.system = textOf(member(briefed, "system")),
                                     .messages =
                                         context.messages(conversationUpTo(episode, step - 1, context),
                                                          member(note, "unusable"), withFunctions),
                                     .functions = withFunctions ? &context.functions : nullptr};
        const Passage heading =
            requestMark(question) == stringOf(note["request"])
                ? Passage{Prose, {}, compose("The model was sent exactly this, and chose step %1.", step)}
                : Passage{Passage::Style::Error,
                          {},
                          compose("This is not what the model was sent for step %1. The episode was regraded "
                                  "or edited, or a secret was removed from it.",
                                  step)};
        return requestPassages(heading, question);
    }
    if (!next)
        return {{Prose,
                 {},
                 "This step has no record of a request. Open the episode's environment to see what a model "
                 "would be sent."}};
    const ModelContext context(next->settings, next->envSpec);
    const bool withFunctions = next->settings.offersFunctions;
    return requestPassages(
        {Prose,
         {},
         "This step has no record of a request. With today's settings, a model would be sent this next."},
        {.system = context.system(withFunctions),
         .messages = context.messages(conversationUpTo(episode, index, context), nullptr, withFunctions),
         .functions = withFunctions ? &context.functions : nullptr});
}

} // namespace es
