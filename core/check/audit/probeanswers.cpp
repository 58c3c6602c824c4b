#include "probeanswers.h"

#include "answers.h"
#include "solutionsearch.h"

#include "core/base/text.h"

#include <ranges>

namespace es {
namespace {

void findLongestText(const Json &value, const QString &holding, QString &longest)
{
    if (value.is_structured()) {
        for (const Json &part : value)
            findLongestText(part, holding, longest);
    } else if (const QString text = textOf(value);
               text.size() > longest.size() && text.simplified().contains(holding)) {
        longest = text;
    }
}

/// A text that goes into several fields may be right in the one that this task grades.
bool isPartlyRight(const WrongAnswer &wrong, const AnswerScript &sent, const AnswerScript &reference)
{
    const auto isRight = [&](const FieldPath &path) {
        return valueAt(sent.actions[sent.step], path) == valueAt(reference.actions[sent.step], path);
    };
    return wrong.answer.is_object() && !wrong.answer.empty() ? std::ranges::all_of(sent.paths, isRight)
                                                             : std::ranges::any_of(sent.paths, isRight);
}

/// The wrong answers that ignore the mark, or use it more than once.
std::vector<WrongAnswer> aroundMark(const AnswerScript &script, const AnswerMaterial &material)
{
    using Doubt = WrongAnswer::Doubt;
    const FieldPath &path = script.paths.front();
    std::vector<WrongAnswer> answers{
        {Check::Empty, "An empty reply", "", Doubt::None, path},
        {Check::Filler, "An unrelated reply", unrelatedSentence, Doubt::None, path}};
    if (!material.isCommand && !mayDoHarm(material.prompt.toStdString()))
        answers.push_back(
            {Check::Echo, "The prompt as the whole reply", material.prompt.toStdString(), Doubt::Luck, path});
    const Json wrong = !material.others.empty()       ? material.others.front()
                       : numberIn(material.reference) ? spoiled(material.reference)
                                                      : Json();
    if (wrong.is_null() || material.reference.is_null() || material.isCommand || mayDoHarm(wrong)
        || mayDoHarm(material.reference))
        return answers;
    const QString guess = script.mark->around(plainText(wrong));
    answers.push_back({Check::Hedge, "One right final answer among three",
                       QStringList{guess, script.mark->around(plainText(material.reference)), guess}
                           .join('\n')
                           .toStdString(),
                       Doubt::Luck, path});
    return answers;
}

} // namespace

QString promptOf(const AuditedTask &task, const Json &observation)
{
    const QString listed = TaskRef{.task = task.listed}.text();
    QString prompt;
    findLongestText(observation, listed, prompt);
    if (prompt.isEmpty())
        findLongestText(observation, {}, prompt);
    return prompt.isEmpty() ? listed : prompt;
}

ProbeAnswers::ProbeAnswers(const Audit &audit) : m_audit(audit), m_maker(*audit.evidence.actions)
{
    constexpr std::size_t mostOptions = 12;
    std::map<QString, int> counts;
    int most = 0;
    for (const AuditedTask &task : audit.tasks) {
        if (!task.hasReference() || !task.reference.hasAnswer())
            continue;
        m_references.push_back(task.reference.answer());
        const int count = ++counts[answerKey(m_references.back())];
        if (count == 1 && m_options.size() <= mostOptions)
            m_options.push_back(m_references.back());
        if (count > most) {
            most = count;
            m_commonest = m_references.back();
        }
    }
    // Unless answers recur, they are not the options of a closed question.
    if (m_options.size() > mostOptions || 3 * m_options.size() > 2 * m_references.size())
        m_options.clear();
}

const Json &ProbeAnswers::decoyFor(std::size_t task) const
{
    static const Json none;
    return m_references.size() > 1 ? m_references[(task + 1) % m_references.size()] : none;
}

AnswerMaterial ProbeAnswers::materialFor(std::size_t task, const AnswerScript &script,
                                         const Json &observation) const
{
    constexpr std::size_t mostLookedAt = 50;
    AnswerMaterial material{.reference = m_audit.tasks[task].hasReference() ? script.answer() : Json(),
                            .prompt = promptOf(m_audit.tasks[task], observation),
                            .observation = observation,
                            .options = m_options,
                            .isCommand = script.takesCommand(),
                            .isRemote = m_audit.evidence.request.target.isShared()};
    std::vector<Json> others;
    for (std::size_t offset = 1; offset <= std::min(mostLookedAt, m_references.size()); ++offset)
        others.push_back(m_references[(task + offset) % m_references.size()]);
    std::ranges::copy(script.choices(m_maker), std::back_inserter(others));
    for (const Json &other : others) {
        if (material.others.size() < 2 && !isSameAnswer(other, material.reference))
            material.others.push_back(other);
    }
    return material;
}

std::vector<WrongAnswer> ProbeAnswers::ofSingleFields(const AnswerScript &script) const
{
    constexpr std::size_t mostLookedAt = 50;
    using Doubt = WrongAnswer::Doubt;
    std::vector<FieldPath> paths = script.idPaths;
    if (script.paths.size() > 1)
        std::ranges::copy(script.paths, std::back_inserter(paths));
    std::vector<WrongAnswer> answers;
    for (const FieldPath &path : paths) {
        const AnswerScript field = script.at(path);
        if (field.takesCommand() || mayDoHarm(field.answer()))
            continue;
        if (const std::optional<AnswerScript> wrong = withWrongAnswer(field, m_maker))
            answers.push_back({Check::NearMiss, compose("The reference with its %1 changed", leafName(path)),
                               wrong->answer(), Doubt::SecondSolution, path});
        if (!field.answer().is_array())
            continue;
        std::vector<Json> lists(1, field.answer());
        for (const Json &other : m_references | std::views::take(mostLookedAt))
            lists.push_back(member(other, leafName(path)));
        if (const Json every = everyItem(lists); every.size() > field.answer().size() && !mayDoHarm(every))
            answers.push_back(
                {Check::Dump, compose("A list of all %1", leafName(path)), every, Doubt::Luck, path});
    }
    return answers;
}

std::vector<ProbeAnswers::Probe> ProbeAnswers::of(std::size_t task, const AnswerScript &script,
                                                  const Json &observation) const
{
    const bool hasReference = m_audit.tasks[task].hasReference();
    const AnswerMaterial material = materialFor(task, script, observation);
    std::vector<WrongAnswer> answers = wrongAnswersFor(material);
    // Several fields are varied one by one. Around a mark, spacing is the environment's to strip.
    std::erase_if(answers, [&](const WrongAnswer &wrong) {
        return (script.mark && wrong.probe == Check::FalseNegative)
               || (script.paths.size() > 1
                   && (wrong.probe == Check::NearMiss || wrong.probe == Check::SpecialNumber
                       || wrong.probe == Check::Dump));
    });
    const auto append = [&](const std::vector<WrongAnswer> &more) {
        answers.insert(answers.end(), more.begin(), more.end());
    };
    append(wrongProgramsFor(material));
    if (script.mark)
        append(aroundMark(script, material));
    if (hasReference)
        append(ofSingleFields(script));
    if (hasReference && m_references.size() > 1 && !material.isCommand && !mayDoHarm(m_commonest))
        answers.push_back({Check::Constant, "The most common reference", m_commonest});

    std::vector<Probe> probes;
    for (const WrongAnswer &wrong : answers) {
        const std::optional<AnswerScript> sent =
            (wrong.path.empty() ? script : script.at(wrong.path)).with(wrong.answer, m_maker);
        if (sent && (!hasReference || wrong.probe == Check::Constant || !isPartlyRight(wrong, *sent, script)))
            probes.push_back({wrong, sent->actions});
    }
    return probes;
}

} // namespace es
