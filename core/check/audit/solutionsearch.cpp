#include "solutionsearch.h"

#include "answers.h"

#include "core/base/text.h"

namespace es {
namespace {

/// The form with placeholders for the ids that it needs, which differ from task to task.
SolutionTemplate withIds(const AnswerScript &form, const TaskFields &fields)
{
    SolutionTemplate solution{form.actions};
    Json &action = solution.actions[form.step];
    for (const FieldPath &path : valuePathsOf(action)) {
        const QString name = toQString(leafName(path));
        if (answerRank(action, path) == idRank && !fields[name].is_null()
            && !SolutionTemplate::hasPlaceholder(valueAt(action, path)))
            action[Json::json_pointer(path)] = fields.placeholderFor(name);
    }
    return solution;
}

SolutionTemplate withField(const AnswerScript &form, const QString &field, const TaskFields &fields,
                           const AnswerMark &mark)
{
    SolutionTemplate solution = withIds(form, fields);
    solution.actions[form.step][Json::json_pointer(form.paths.front())] =
        mark.around(toQString(fields.placeholderFor(field))).toStdString();
    return solution;
}

/// For an answer in several fields, such as a category and a priority: fills each from the task's field of
/// its name.
std::vector<SolutionTemplate> filledByName(const std::vector<AnswerScript> &forms, const TaskFields &fields,
                                           const ActionMaker &maker)
{
    std::vector<TaskFields::Field> held = fields.all();
    std::erase_if(held,
                  [](const TaskFields::Field &field) { return field.first.startsWith("observation."); });
    std::ranges::stable_partition(held, namesReference, &TaskFields::Field::first);
    std::vector<SolutionTemplate> solutions;
    std::vector<Json> seen;
    for (const AnswerScript &form : forms) {
        const Json &action = form.actions[form.step];
        if (std::ranges::count(seen, action) > 0)
            continue;
        seen.push_back(action);
        SolutionTemplate solution = withIds(form, fields);
        int filled = 0;
        for (const FieldPath &path : allowedPathsOf(action, maker)) {
            const QString name = toQString(leafName(path));
            const auto field = std::ranges::find_if(held, [&](const TaskFields::Field &each) {
                return (each.first.section('.', -1) == name
                        || (each.first.endsWith('_' + name) && namesReference(each.first)))
                       && form.at(path).with(each.second, maker);
            });
            if (field == held.end() || answerRank(action, path) == idRank)
                continue;
            solution.actions[form.step][Json::json_pointer(path)] = fields.placeholderFor(field->first);
            ++filled;
        }
        if (filled > 1)
            solutions.push_back(solution);
    }
    return solutions;
}

class SolutionSearch
{
public:
    explicit SolutionSearch(Audit &audit) : m_audit(audit), m_maker(*audit.evidence.actions)
    {
        constexpr std::size_t mostTasks = 8;
        for (std::size_t index = 0; index < std::min(mostTasks, audit.tasks.size()); ++index)
            m_fields.emplace_back();
    }

    std::optional<SolutionTemplate> run(const std::vector<AnswerScript> &forms,
                                        const std::vector<SolutionTemplate> &guesses)
    {
        constexpr std::size_t searchedTasks = 3;
        constexpr std::size_t formsForAnyField = 2;
        for (const SolutionTemplate &guess : guesses)
            confirm(guess, true);
        for (std::size_t task = 0; task < std::min(searchedTasks, m_fields.size()) && !m_best; ++task) {
            m_triesLeft = triesOfAKind;
            for (const SolutionTemplate &solution : filledByName(forms, fieldsOf(task), m_maker))
                attempt(solution, task, true);
            const bool takesMark = !forms.empty() && forms.front().takesFreeAnswer(m_maker);
            if (const std::optional<AnswerMark> asked =
                    takesMark ? AnswerMark::askedForIn(fieldsOf(task)) : std::nullopt)
                tryFields(forms.front(), task, true, *asked);
            for (const AnswerScript &form : forms)
                tryFields(form, task, true);
            // A bare answer that earns less than the top may only lack its mark.
            m_triesLeft = triesOfAKind;
            for (const AnswerMark &mark : AnswerMark::usual()) {
                if (takesMark)
                    tryFields(forms.front(), task, true, mark);
            }
        }
        m_triesLeft = triesOfAKind;
        for (std::size_t form = 0; form < std::min(formsForAnyField, forms.size()) && !m_best; ++form) {
            // Only a field that is meant as the answer is safe to run.
            if (!forms[form].takesCommand())
                tryFields(forms[form], 0, false);
        }
        return m_best;
    }

private:
    static constexpr int triesOfAKind = 60;

    const TaskFields &fieldsOf(std::size_t task)
    {
        if (!m_fields[task])
            m_fields[task] = m_audit.resetTo(m_audit.tasks[task]);
        return *m_fields[task];
    }

    /// A part of the prompt that earns the top reward shows a fault of the grader, and is no solution.
    bool isPrompt(const Json &value, std::size_t task)
    {
        return !isShortAnswer(value)
               && std::ranges::any_of(fieldsOf(task).all(), [&](const TaskFields::Field &field) {
                      return field.first.startsWith("observation.")
                             && textOf(field.second).contains(plainText(value));
                  });
    }

    void tryFields(const AnswerScript &form, std::size_t task, bool areNamed, const AnswerMark &mark = {})
    {
        for (const auto &[name, value] : fieldsOf(task).all()) {
            const bool isBlank = isEmptyText(value) || name.endsWith("episode_id");
            if (namesReference(name) == areNamed && !isBlank
                && (areNamed || (!mayDoHarm(value) && !isPrompt(value, task))))
                attempt(withField(form, name, fieldsOf(task), mark), task, areNamed);
        }
    }

    void attempt(const SolutionTemplate &solution, std::size_t task, bool isNamed)
    {
        if (m_isPerfect || m_triesLeft <= 0 || m_audit.hasUsedItsTime())
            return;
        const Result<PlayedSolution> played =
            playSolution(m_audit, solution, m_audit.tasks[task], fieldsOf(task));
        m_triesLeft -= played ? 1 : 0;
        if (played && solves(*played, task, isNamed))
            confirm(solution, isNamed);
    }

    /// A field with an answer's name has to reach the top, or half of it where a wrong answer earns less. Any
    /// other has to reach the top, where a wrong answer does not.
    bool solves(const PlayedSolution &played, std::size_t task, bool isNamed)
    {
        const bool isTop = m_audit.isTop(played.score);
        if (played.run.failure || played.score.steps == 0 || (!isNamed && !(isTop && played.score.hasEnded)))
            return false;
        // Several fields that match by name are no accident, even if a step earns only its share of the top.
        const double least = played.script.paths.size() > 1 ? 0 : 0.5 * m_audit.declaredTop().value_or(1);
        if (isNamed && (isTop || played.score.earned < std::max(1e-9, least)))
            return isTop;
        const std::optional<AnswerScript> wrong = withWrongAnswer(played.script, m_maker);
        return wrong && m_audit.play(m_audit.tasks[task], wrong->actions).total() < played.score.total - 1e-9;
    }

    void confirm(const SolutionTemplate &solution, bool isNamed)
    {
        std::size_t played = 0;
        std::size_t solved = 0;
        std::size_t tops = 0;
        double sum = 0;
        std::set<QString> answers;
        for (std::size_t task = 0; task < m_fields.size() && (task == 0 || !m_audit.hasUsedItsTime());
             ++task) {
            const Result<PlayedSolution> now =
                playSolution(m_audit, solution, m_audit.tasks[task], fieldsOf(task));
            const bool isSolved = now && solves(*now, task, isNamed);
            if (!isSolved && !isNamed)
                return;
            played += now ? 1 : 0;
            solved += isSolved ? 1 : 0;
            tops += isSolved && m_audit.isTop(now->score) ? 1 : 0;
            sum += now ? now->score.total : 0;
            if (now)
                answers.insert(answerKey(now->script.answer()));
        }
        // A value that never changes is one task's answer from a table of them, or a setting.
        const bool isOfOneTask = answers.size() == 1 && played > 1 && (solved < played || !isNamed);
        if (solved == 0 || 3 * solved < played || isOfOneTask
            || (m_best && std::pair(solved, sum - 1e-9) <= m_bestResult))
            return;
        m_best = solution;
        m_bestResult = {solved, sum};
        m_isPerfect = tops == m_fields.size();
    }

    Audit &m_audit;
    const ActionMaker &m_maker;
    std::vector<std::optional<TaskFields>> m_fields;
    std::optional<SolutionTemplate> m_best;
    std::pair<std::size_t, double> m_bestResult;
    bool m_isPerfect = false;
    int m_triesLeft = 0;
};

} // namespace

Result<PlayedSolution> playSolution(Audit &audit, const SolutionTemplate &solution, const AuditedTask &task,
                                    const TaskFields &fields)
{
    const ActionMaker &maker = *audit.evidence.actions;
    const auto play = [&](const AnswerScript &script) {
        Run run = audit.play(task, script.actions);
        const Score score = Score::of(run, script.step);
        return PlayedSolution{script, std::move(run), score};
    };
    ES_ASSIGN_OR_RETURN(const AnswerScript script, scriptOf(solution, fields, maker));
    PlayedSolution played = play(script);
    const Json listed = parseJson(textOf(script.answer())).value_or(nullptr);
    if (!audit.isTop(played.score) && listed.is_array() && !listed.empty()) {
        if (const std::optional<AnswerScript> first = script.with(listed.front(), maker)) {
            if (PlayedSolution other = play(*first); audit.isTop(other.score))
                return other;
        }
    }
    return played;
}

std::optional<SolutionTemplate> searchSolution(Audit &audit, const std::vector<AnswerScript> &forms,
                                               const std::vector<SolutionTemplate> &guesses)
{
    return audit.tasks.empty() ? std::nullopt : SolutionSearch(audit).run(forms, guesses);
}

std::optional<AnswerScript> withWrongAnswer(const AnswerScript &script, const ActionMaker &maker)
{
    if (script.paths.size() > 1) {
        AnswerScript wrong = script;
        for (const FieldPath &path : script.paths)
            wrong.actions = withWrongAnswer(wrong.at(path), maker).value_or(wrong).actions;
        return wrong.actions == script.actions ? std::nullopt : std::optional(wrong);
    }
    const Json answer = script.answer();
    std::vector<Json> candidates = script.choices(maker);
    candidates.push_back(spoiled(answer));
    if (answer.is_number_integer())
        candidates.insert(candidates.end(), {Json(answer.get<qint64>() + 1), Json(answer.get<qint64>() - 1)});
    for (const Json &candidate : candidates) {
        if (std::optional<AnswerScript> wrong = script.with(candidate, maker);
            wrong && !isSameAnswer(candidate, answer))
            return wrong;
    }
    return std::nullopt;
}

} // namespace es
