#include "answers.h"
#include "audit.h"

#include "core/base/text.h"

namespace es {
namespace {

/// The words, numbers and symbols of a prompt, without letter case and the punctuation of sentences.
QStringList tokensOf(const QString &prompt)
{
    static const QRegularExpression token(R"(\d+(?:[.,]\d+)*|\p{L}+|[^\s\p{L}\d.,;:!?'"’“”])");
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
    /// Indexes into Evidence::tasks.
    struct Pair
    {
        std::size_t original;
        std::size_t copy;
        bool isExact;
    };

    explicit DuplicateFinder(Audit &audit) : m_audit(audit), m_tasks(audit.evidence.tasks)
    {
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
            const QStringList values = valuesAmong(tokens);
            const Json &answer = index < audit.tasks.size() && audit.tasks[index].hasReference()
                                     ? audit.tasks[index].reference.answer()
                                     : Json();
            if (same.size() == 1 && (!values.isEmpty() || !answer.is_null()))
                alike[values.isEmpty() ? qHash(answerKey(answer)) : qHash(values)].push_back(index);
        }
        for (const auto &[hash, group] : equal)
            pairEqual(group);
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

    /// The listed text may be a description that many tasks share, or leave out what tells them apart.
    bool startAlike(std::size_t one, std::size_t other)
    {
        constexpr int mostConfirmed = 30;
        if (m_confirmed >= mostConfirmed && m_refuted == 0)
            return true;
        if (m_confirmed + m_refuted >= 10 * mostConfirmed || m_audit.evidence.isOutOfTime())
            return false;
        const bool isAlike = tokensOf(shownBy(one)) == tokensOf(shownBy(other))
                             && isSameAnswer(referenceAnswerOf(m_audit, taskAt(one)),
                                             referenceAnswerOf(m_audit, taskAt(other)));
        ++(isAlike ? m_confirmed : m_refuted);
        return isAlike;
    }

    void pairEqual(const std::vector<std::size_t> &group)
    {
        for (std::size_t place = 1; place < group.size(); ++place) {
            if (startAlike(group.front(), group[place]))
                pairs.push_back({group.front(), group[place], true});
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
                    && isRareAnswer(answer)) {
                    pairs.push_back({one, other, false});
                    break;
                }
            }
        }
    }

    bool isRareAnswer(const Json &answer) const
    {
        const auto sharing = std::ranges::count_if(m_audit.tasks, [&](const AuditedTask &task) {
            return task.hasReference() && isSameAnswer(task.reference.answer(), answer);
        });
        return sharing <= std::max<std::ptrdiff_t>(2, std::ssize(m_audit.tasks) / 20);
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
    for (const auto &pair : std::span(pairs).first(std::min(pairs.size(), mostListed)))
        found.details += compose("%1/%2 %3 %4/%5: %6\n", tasks[pair.copy].split, tasks[pair.copy].id,
                                 pair.isExact ? "=" : "≈", tasks[pair.original].split,
                                 tasks[pair.original].id, shortened(tasks[pair.copy].text(), 100));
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

void checkTaskDeclaration(Evidence &evidence)
{
    const Declarations &declared = evidence.declared;
    ReportBuilder &builder = evidence.builder;
    const bool isDeclared = declared.hasTaskApi || !declared.taskCounts.isEmpty();
    const QString place =
        isDeclared ? declared.tasksPlace : evidence.placeOf(Survey::Landmark::Reset, "reset");
    if (const std::optional<Error> &error = evidence.taskError) {
        if (error->code == ErrorCode::TimedOut)
            return builder.warn(Check::TaskDeclaration,
                                finding("The tasks were not listed in time. " + error->message,
                                        "Allow more time with --timeout, or run an audit.", place));
        Finding found = finding(
            error->message,
            error->hint.isEmpty() ? "Let the reset take an argument that selects the task." : error->hint,
            place);
        found.title = "No task can be chosen";
        found.isWarning = !isDeclared;
        return builder.fail(Check::TaskDeclaration, found);
    }
    const bool hasAllTasks = evidence.request.tasks.isEmpty() && evidence.request.reset.is_null();
    if (evidence.tasks.empty() && !isDeclared)
        return builder.drop({Check::TaskDeclaration});
    if (isDeclared && !hasAllTasks)
        return builder.skip({Check::TaskDeclaration}, "Only some of the tasks were asked for.");
    if (evidence.tasks.empty())
        return builder.fail(Check::TaskDeclaration,
                            finding("The manifest declares tasks, and the environment lists none.",
                                    "Give the environment list_splits() and list_tasks().", place));
    for (const auto &[split, count] : declared.taskCounts.asKeyValueRange()) {
        const qint64 listed = std::ranges::count(evidence.tasks, split, &TaskRef::split);
        if (listed != count && std::ssize(evidence.tasks) < limits::tasks)
            builder.fail(
                Check::TaskDeclaration,
                finding(compose("The manifest declares %1 in the split %2, and the environment lists %3.",
                                counted(count, "task"), split, listed),
                        "Correct declared_task_count, or look for tasks that fail to load.", place));
    }
    builder.pass(Check::TaskDeclaration,
                 compose("%1 can be chosen.", counted(std::ssize(evidence.tasks), "task")));
}

} // namespace es
