#include "answers.h"
#include "audit.h"

#include "core/base/text.h"

namespace es {
namespace {

/// The words, numbers and symbols of a prompt, without letter case and the punctuation of sentences.
QStringList tokensOf(const QString &prompt)
{
    static const QRegularExpression token(
        R"(\d+(?:[.,]\d+)*|\p{L}+|[^\s\p{L}\d.,;:!?'"’“”]|(?<![\p{L}\d])\.)");
    QStringList tokens;
    for (const QRegularExpressionMatch &match : token.globalMatch(prompt.toCaseFolded()))
        tokens << match.captured();
    return tokens;
}

QStringList valuesAmong(QStringList tokens)
{
    tokens.removeIf([](const QString &token) { return token.front().isLetter(); });
    return tokens;
}

/// Whether the prompts have the same numbers and symbols, and differ in only a few words.
bool isRewording(const QStringList &one, const QStringList &other)
{
    constexpr qsizetype mostChanged = 6;
    if (valuesAmong(one) != valuesAmong(other))
        return false;
    QStringList sortedOne = one;
    QStringList sortedOther = other;
    sortedOne.sort();
    sortedOther.sort();
    QStringList changed;
    std::ranges::set_symmetric_difference(sortedOne, sortedOther, std::back_inserter(changed));
    return !changed.isEmpty() && changed.size() <= std::min(mostChanged, (one.size() + other.size()) / 7);
}

void collectLongTexts(const Json &value, QStringList &texts)
{
    constexpr qsizetype shortestText = 16;
    for (const auto &[name, part] : membersOf(value)) {
        if (name == "metadata" || name.ends_with("id"))
            continue;
        if (part.is_object())
            collectLongTexts(part, texts);
        else if (part.is_array() || textOf(part).size() >= shortestText)
            texts << plainText(part);
    }
}

class DuplicateFinder
{
public:
    /// Conflicting tasks have one prompt and different references.
    enum class Likeness { Equal, Reworded, Conflicting };
    /// Indexes into Evidence::tasks.
    struct Pair
    {
        std::size_t original;
        std::size_t copy;
        Likeness likeness;
    };

    explicit DuplicateFinder(Audit &audit) : m_audit(audit), m_tasks(audit.evidence.tasks)
    {
        constexpr qsizetype keptWords = 5;
        std::vector<std::size_t> order(m_tasks.size());
        std::iota(order.begin(), order.end(), 0);
        // A copy is blamed on the later task, and never on training.
        std::ranges::sort(order, {}, [&](std::size_t index) {
            return std::tuple(!m_tasks[index].split.startsWith("train"), m_tasks[index].split,
                              m_tasks[index].index);
        });
        std::map<std::size_t, std::vector<std::size_t>> equal;
        std::map<std::size_t, std::vector<std::size_t>> alike;
        for (const std::size_t index : order) {
            const QStringList tokens = tokensOf(promptOf(index));
            if (tokens.isEmpty())
                continue;
            ++comparedTasks;
            std::vector<std::size_t> &same = equal[qHash(tokens)];
            same.push_back(index);
            // A rewording keeps the values, and a longer prompt also keeps its start or its end.
            std::set<std::size_t> keys;
            if (const QStringList values = valuesAmong(tokens); !values.isEmpty())
                keys.insert(qHash(values));
            else if (tokens.size() > keptWords)
                keys = {qHash(tokens.first(keptWords)), qHash(tokens.last(keptWords))};
            for (const std::size_t key : same.size() == 1 ? keys : std::set<std::size_t>())
                alike[key].push_back(index);
        }
        const bool arePromptsDistinct = 5 * std::ssize(equal) >= 4LL * comparedTasks;
        for (const auto &[hash, group] : equal)
            pairEqual(group, arePromptsDistinct);
        for (const auto &[hash, group] : alike)
            pairAlike(group);
        std::ranges::sort(pairs, {}, [&](const Pair &pair) {
            return std::pair(m_tasks[pair.copy].split, m_tasks[pair.copy].index);
        });
    }

    std::vector<Pair> pairs;
    int comparedTasks = 0;

private:
    AuditedTask taskAt(std::size_t index) const
    {
        Json reset = m_audit.evidence.resetFor(0);
        reset.update(m_tasks[index].reset);
        return {.reset = reset, .listed = m_tasks[index].task, .id = m_tasks[index].id};
    }

    QString shownBy(std::size_t index)
    {
        const Run run = m_audit.play(taskAt(index), {});
        QStringList texts;
        if (!run.turns.empty())
            collectLongTexts(run.turns.front().observation(), texts);
        return texts.join('\n').remove(
            m_tasks[index].hasOwnId() && m_tasks[index].id.size() > 2 ? m_tasks[index].id : QString());
    }

    /// A listing may have only ids, and then the reset has to be asked.
    QString promptOf(std::size_t index)
    {
        const QString listed = m_tasks[index].text();
        const bool mayReset =
            listed.isEmpty() && index < plannedTasks(m_audit.evidence) && !m_audit.evidence.isOutOfTime();
        return mayReset ? shownBy(index) : listed;
    }

    /// What a task's reset shows, and its reference.
    struct Start
    {
        std::size_t task;
        QString shown;
        QStringList tokens;
        QString answer;
    };

    Start startOf(std::size_t index)
    {
        const QString shown = shownBy(index);
        return {index, shown, tokensOf(shown), answerKey(referenceAnswerOf(m_audit, taskAt(index)))};
    }

    /// The group's tasks are listed with one text. That may be a description that many share, or leave out
    /// what tells them apart, so their resets and references decide.
    void pairEqual(const std::vector<std::size_t> &group, bool arePromptsDistinct)
    {
        constexpr int mostConfirmed = 30;
        std::vector<Start> originals;
        for (const std::size_t index : std::span(group).subspan(1)) {
            if (m_confirmed >= mostConfirmed && m_refuted == 0) {
                pairs.push_back({group.front(), index, Likeness::Equal});
                continue;
            }
            if (m_confirmed + m_refuted >= 10 * mostConfirmed || m_audit.evidence.isOutOfTime()) {
                --comparedTasks;
                continue;
            }
            if (originals.empty())
                originals.push_back(startOf(group.front()));
            const Start start = startOf(index);
            const auto original = std::ranges::find_if(originals, [&](const Start &each) {
                return each.tokens == start.tokens && each.answer == start.answer;
            });
            if (original != originals.end()) {
                ++m_confirmed;
                pairs.push_back({original->task, index, Likeness::Equal});
                continue;
            }
            ++m_refuted;
            // Where many tasks start alike, the answer is meant to be found during the episode.
            const bool isRarePrompt = arePromptsDistinct && group.size() <= 3;
            if (isRarePrompt && !start.shown.isEmpty() && start.shown == originals.front().shown)
                pairs.push_back({group.front(), index, Likeness::Conflicting});
            originals.push_back(start);
        }
    }

    /// Where many tasks have the same values, they are one template, and equal answers mean nothing.
    void pairAlike(const std::vector<std::size_t> &group)
    {
        constexpr std::size_t largestGroup = 4;
        constexpr int mostAsked = 200;
        for (std::size_t place = 1; place < group.size() && group.size() <= largestGroup; ++place) {
            for (std::size_t earlier = 0; earlier < place; ++earlier) {
                const std::size_t one = group[earlier];
                const std::size_t other = group[place];
                if (!isRewording(tokensOf(m_tasks[one].text()), tokensOf(m_tasks[other].text()))
                    || ++m_asked > mostAsked || m_audit.evidence.isOutOfTime())
                    continue;
                const Json answer = referenceAnswerOf(m_audit, taskAt(one));
                if (!answer.is_null() && isSameAnswer(answer, referenceAnswerOf(m_audit, taskAt(other)))
                    && std::ranges::count(pairs, other, &Pair::copy) == 0) {
                    pairs.push_back({one, other, Likeness::Reworded});
                    break;
                }
            }
        }
    }

    Audit &m_audit;
    const TaskRefs &m_tasks;
    int m_confirmed = 0;
    int m_refuted = 0;
    int m_asked = 0;
};

void reportPairs(Audit &audit, Check check, const std::vector<DuplicateFinder::Pair> &pairs, int compared)
{
    constexpr std::size_t mostListed = 100;
    Evidence &evidence = audit.evidence;
    const TaskRefs &tasks = evidence.tasks;
    if (pairs.empty())
        return evidence.builder.pass(check, compose("Compared %1.", counted(compared, "task")));
    const TaskRef &copy = tasks[pairs.front().copy];
    const TaskRef &original = tasks[pairs.front().original];
    const bool isOverlap = check == Check::Overlap;
    const bool isOneSplit =
        std::ranges::all_of(pairs, [&](const auto &pair) { return tasks[pair.copy].split == copy.split; });
    const QString extent =
        compose("%1 of %2", pairs.size(),
                isOneSplit ? compose("the %1 tasks of %2",
                                     std::ranges::count(tasks, copy.split, &TaskRef::split), copy.split)
                           : compose("%1 tasks", compared));
    Finding found = finding(
        compose("%1 %2 a task of %3, word for word or nearly. For example, %4 repeats %5.", extent,
                pairs.size() == 1 ? "repeats" : "repeat", isOverlap ? "another split" : "the same split",
                copy.id, isOverlap ? compose("%1 of %2", original.id, original.split) : original.id),
        isOverlap ? "Remove the copies, or the score on that split measures memory."
                  : "Remove the copies, which count twice in training and in every score.",
        "tasks");
    found.title = isOverlap ? compose("Tasks of %1 repeat tasks of %2", copy.split, original.split)
                            : QString("Some tasks are repeated");
    found.extent = extent;
    if (const auto conflicts = std::ranges::count(pairs, DuplicateFinder::Likeness::Conflicting,
                                                  &DuplicateFinder::Pair::likeness);
        conflicts > 0)
        found.error.message += compose(" In %1, the references differ.", counted(conflicts, "pair"));
    for (const auto &pair : std::span(pairs).first(std::min(pairs.size(), mostListed)))
        found.details += compose(
            "%1/%2 %3 %4/%5: %6\n", tasks[pair.copy].split, tasks[pair.copy].id,
            QStringList{"repeats", "rewords", "has another reference, but the prompt of"}.at(
                static_cast<int>(pair.likeness)),
            tasks[pair.original].split, tasks[pair.original].id, shortened(tasks[pair.copy].text(), 100));
    evidence.builder.warn(check, found);
}

} // namespace

void checkDuplicates(Audit &audit)
{
    ReportBuilder &builder = audit.evidence.builder;
    const TaskRefs &tasks = audit.evidence.tasks;
    if (tasks.size() < 2 || tasks.front().split == seedSplit)
        return builder.drop({Check::Duplicates, Check::Overlap});
    if (std::ranges::count(tasks, tasks.front().split, &TaskRef::split) == std::ssize(tasks))
        builder.drop({Check::Overlap});
    const DuplicateFinder finder(audit);
    if (audit.evidence.isOutOfTime())
        return;
    if (finder.comparedTasks < 2)
        return builder.skip({Check::Duplicates, Check::Overlap}, "The tasks have no text to compare.");
    for (const Check check : {Check::Duplicates, Check::Overlap}) {
        std::vector<DuplicateFinder::Pair> pairs = finder.pairs;
        std::erase_if(pairs, [&](const auto &pair) {
            return (tasks[pair.copy].split == tasks[pair.original].split) == (check == Check::Overlap);
        });
        reportPairs(audit, check, pairs, finder.comparedTasks);
    }
}

} // namespace es
