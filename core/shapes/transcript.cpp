#include "transcript.h"

#include "captions.h"
#include "overview.h"
#include "textparts.h"

namespace es {
namespace {

constexpr qsizetype longestTurnText = 4000;

/// `run_query(sql="SELECT 1")`, with a text of several lines written out below its name.
QString callText(const Json &action)
{
    const bool isCall = member(action, "tool_name").is_string();
    QStringList arguments;
    for (const auto &[name, value] : membersOf(isCall ? member(action, "arguments") : action)) {
        const QString text = excerpt(value, longestTurnText);
        arguments << compose(!value.is_string()    ? "%1=%2"
                             : text.contains('\n') ? "%1=\n%2\n"
                                                   : "%1=\"%2\"",
                             name, text);
    }
    const QString all = shortened(arguments.join(", "), longestTurnText).trimmed();
    return isCall          ? compose("%1(%2)", excerpt(action["tool_name"], longestPhrase), all)
           : all.isEmpty() ? actionCaption(action)
                           : all;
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
    return passages;
}

Passages stepPassages(const Turn &turn, const Turn &before)
{
    using enum Passage::Style;
    Passages passages;
    const auto add = [&](Passage passage) {
        if (!passage.text.isEmpty())
            passages.push_back(std::move(passage));
    };
    const auto noted = [&](const Json &text) {
        return text.is_string() ? excerpt(text, longestTurnText) : QString();
    };
    for (const Json &invalid : itemsOf(member(turn.note, "unusable")))
        add({Error, "invalid answer",
             (noted(member(invalid, "answer")) + '\n' + noted(member(invalid, "reason"))).trimmed()});
    add({Prose, "reasoning", noted(member(turn.note, "reasoning"))});
    add({Prose, "model", noted(member(turn.note, "words"))});
    add({Code, {}, callText(turn.input), {}, true});
    QString &first = passages.front().label;
    first = compose("Step %1%2", turn.step, first.isEmpty() ? first : " · " + first);
    std::ranges::move(resultPassages(turn, before), std::back_inserter(passages));
    if (turn.done() || turn.reward().value_or(0) != 0)
        passages.push_back(
            {Prose, compose("reward %1%2", rewardCaption(turn.reward()), turn.done() ? " · done" : "")});
    return passages;
}

} // namespace

bool readsAsTranscript(const Episode &episode)
{
    return episode.header().description.usesTools()
           || (!episode.isEmpty() && episode.bytesWithoutState(0) < heavyBytes
               && hasMember(episode.turnWithoutState(0).note, "task"));
}

Passages transcriptDocument(const Episode &episode, int lastIndex)
{
    std::vector<Passages> steps;
    qsizetype budget = 2 * longestDocument;
    int index = lastIndex;
    for (Turn turn = episode.turnWithoutState(index);
         index > 0 && budget > 0 && steps.size() < mostTranscriptSteps; --index) {
        Turn before = episode.turnWithoutState(index - 1);
        for (const Passage &passage : steps.emplace_back(stepPassages(turn, before)))
            budget -= passage.text.size() + passage.rows.size() * longestPhrase;
        turn = std::move(before);
    }

    const Turn reset = episode.turnWithoutState(0);
    Passages passages = resultPassages(reset, {});
    if (const Json &task = member(reset.note, "task"); task.is_object())
        passages.insert(passages.begin(),
                        {Passage::Style::Prose,
                         compose("Task %1 · %2", textOf(member(task, "id")), textOf(member(task, "split")))});
    if (index > 0)
        passages.push_back({Passage::Style::Prose, counted(index, "earlier step")});
    std::ranges::reverse(steps);
    for (auto &step : steps)
        std::ranges::move(step, std::back_inserter(passages));
    return passages;
}

} // namespace es
