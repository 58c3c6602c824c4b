#include "transcript.h"

#include "captions.h"
#include "overview.h"
#include "textparts.h"

namespace es {
namespace {

constexpr qsizetype longestTurnText = 4000;

/// `run_query(sql="SELECT 1")`. A text of several lines follows the call, under its name.
Passages callPassages(const Json &action)
{
    using enum Passage::Style;
    const bool isCall = member(action, "tool_name").is_string();
    Passages passages{{Call}};
    QStringList arguments;
    qsizetype budget = 2 * longestTurnText;
    for (const auto &[name, value] : membersOf(isCall ? member(action, "arguments") : action)) {
        const QString text = excerpt(value, longestTurnText);
        const bool isLong = value.is_string() && text.contains('\n');
        if (isLong)
            passages.push_back({.style = looksLikeDiff(text) ? Diff : Code,
                                .label = toQString(name),
                                .text = text,
                                .language = languageOf(toQString(name), text)});
        if (!isLong || isCall)
            arguments << compose(value.is_string() && !isLong ? "%1=\"%2\"" : "%1=%2", name,
                                 isLong ? "…" : text);
        budget -= text.size() + std::ssize(name);
        if (budget < 0)
            break;
    }
    const QString all = shortened(arguments.join(", "), longestTurnText);
    passages.front().text = isCall ? compose("%1(%2)", excerpt(action["tool_name"], longestPhrase), all)
                            : all.isEmpty() && passages.size() == 1 ? actionCaption(action)
                                                                    : all;
    return passages;
}

/// The turn without the fields that `before` has shown, and without its reward's parts, which have a panel.
Turn newsOf(Turn turn, const Turn &before)
{
    Json result = *turn.result;
    if (!result.is_object())
        return turn;
    result.erase("reward_parts");
    for (const char *holder : {"observation", "info"}) {
        for (const auto &[name, value] : membersOf(member(*before.result, holder))) {
            if (hasMember(member(result, holder), name) && result[holder][name] == value)
                result[holder].erase(name);
        }
    }
    turn.result = share(std::move(result));
    return turn;
}

Passages resultPassages(const Turn &turn, const Turn &before)
{
    if (!looksLikeToolResult({turn.observation(), *turn.result, {}}))
        return overviewDocument(newsOf(turn, before), SchemaDocument().root());
    Passages passages = toolDocument(turn.observation(), turn);
    passages.erase(passages.begin());
    // The card itself says that this is the result.
    if (!passages.empty() && passages.front().label == "result")
        passages.front().label.clear();
    return passages;
}

Passages ownPassages(const Turn &turn, bool isSelected)
{
    using enum Passage::Style;
    constexpr qsizetype foldedReasoning = 160;
    const auto noted = [](const Json &holder, const char *name) {
        return member(holder, name).is_string() ? excerpt(holder[name], longestTurnText) : QString();
    };
    const bool isModel = hasMember(turn.note, "tokens") || hasMember(turn.note, "words");
    Passages passages{{Prose, compose("Step %1%2", turn.step, isModel ? " · model" : "")}};
    for (const Json &invalid : itemsOf(member(turn.note, "unusable")))
        passages.push_back({Error, "invalid answer",
                            (noted(invalid, "answer") + '\n' + noted(invalid, "reason")).trimmed()});
    // A server without a parser for its model's reasoning leaves that in the output.
    const QString output =
        member(turn.note, "words").is_string() ? excerpt(turn.note["words"], longestDocument) : QString();
    const QString thinking =
        output.contains("</think>") ? output.section("</think>", 0, 0).remove("<think>") : QString();
    if (const QString reasoning = (noted(turn.note, "reasoning") + thinking).trimmed(); !reasoning.isEmpty())
        passages.push_back(
            {Reasoning,
             {},
             "Reasoning: " + (isSelected ? reasoning : shortened(reasoning.simplified(), foldedReasoning))});
    if (const QString words = shortened(output.section("</think>", -1).trimmed(), longestTurnText);
        !words.isEmpty())
        passages.push_back({words.contains("```") ? Markdown : Prose, {}, words});
    std::ranges::move(callPassages(turn.input), std::back_inserter(passages));
    for (Passage &passage : passages)
        passage.isOwn = true;
    return passages;
}

QString startCaption(const Json &task)
{
    const QString split = textOf(member(task, "split"));
    return task.is_null()
               ? "Start"
               : compose("Task %1%2", textOf(member(task, "id")), split == "default" ? "" : " · " + split);
}

Passages turnPassages(const Episode &episode, int index, bool isSelected)
{
    const Turn turn = episode.turnWithoutState(index);
    // A session that was joined after its reset begins with a step.
    const bool isStep = turn.step > 0;
    Passages passages = isStep ? ownPassages(turn, isSelected) : Passages();
    Passages result = resultPassages(turn, index > 0 ? episode.turnWithoutState(index - 1) : Turn());
    if (!isStep) {
        passages.push_back({Passage::Style::Prose, startCaption(member(turn.note, "task"))});
        // Prose states the task, so it comes before the tables.
        std::ranges::stable_partition(
            result, [](const Passage &passage) { return passage.style <= Passage::Style::Markdown; });
    }
    std::ranges::move(result, std::back_inserter(passages));
    if (isStep && (turn.done() || turn.reward().value_or(0) != 0))
        passages.push_back({Passage::Style::Prose, compose("reward %1%2", rewardCaption(turn.reward()),
                                                           turn.done() ? " · done" : "")});
    for (Passage &passage : passages)
        passage.turn = index;
    return passages;
}

/// Whether the reset gives prose to read, and the action needs a free text in answer.
bool isOfText(const Episode &episode)
{
    if (episode.isEmpty() || episode.bytesWithoutState(0) > heavyBytes)
        return false;
    const Turn reset = episode.turnWithoutState(0);
    const Json &observation = reset.observation();
    const SchemaDocument action =
        SchemaDocument::compileOrOpen(member(episode.header().description.schemas, "action"));
    const auto isFreeText = [&](const Schema::Property &property) {
        const Schema &shape = property.schema->shape();
        return action.root().shape().isRequired(property.name) && !shape.choices
               && std::ranges::count(shape.types, JsonType::String) > 0;
    };
    const auto isProse = [&](const Json &value) {
        return styleOfText({value, observation, {}}) == Passage::Style::Prose;
    };
    return observation.is_object() && std::ranges::any_of(observation, isProse)
           && std::ranges::any_of(action.root().shape().properties, isFreeText);
}

} // namespace

bool readsAsTranscript(const Episode &episode)
{
    const auto notes = [&](int index, const char *name) {
        return index < episode.turnCount() && episode.bytesWithoutState(index) < heavyBytes
               && hasMember(episode.turnWithoutState(index).note, name);
    };
    return episode.header().description.usesTools() || notes(0, "task") || notes(1, "request")
           || isOfText(episode);
}

std::pair<int, int> transcriptRange(const Episode &episode, int index)
{
    constexpr int mostSteps = 20;
    const int last = std::min(episode.stepCount(), std::max(mostSteps, index + mostSteps / 4));
    return {std::max(1, last - mostSteps + 1), last};
}

Passages transcriptDocument(const Episode &episode, int index)
{
    const auto [first, last] = transcriptRange(episode, index);
    std::map<int, Passages> turns;
    qsizetype budget = 2 * longestDocument;
    // From the selected step outwards, so that a long one does not crowd it out.
    const int middle = std::max(index, first);
    for (int distance = 0; distance <= last - first && budget > 0; ++distance) {
        for (const int step : {middle - distance, middle + distance}) {
            if (step < first || step > last || turns.contains(step))
                continue;
            for (const Passage &passage : turns[step] = turnPassages(episode, step, step == index))
                budget -= passage.text.size() + passage.rows.size() * longestPhrase;
        }
    }
    Passages passages = turnPassages(episode, 0, false);
    if (!episode.isEmpty() && episode.facts(0).step > 0)
        passages.insert(
            passages.begin(),
            {Passage::Style::Prose, "The episode was joined after its reset, so it cannot be replayed."});
    if (!turns.empty() && turns.begin()->first > 1)
        passages.push_back({Passage::Style::Prose, counted(turns.begin()->first - 1, "earlier step")});
    for (auto &turn : turns)
        std::ranges::move(turn.second, std::back_inserter(passages));
    if (!turns.empty() && turns.rbegin()->first < episode.stepCount())
        passages.push_back(
            {Passage::Style::Prose, counted(episode.stepCount() - turns.rbegin()->first, "later step")});
    return passages;
}

} // namespace es
