#include "answers.h"
#include "solutionsearch.h"

#include "core/base/text.h"
#include "core/check/behaviour/rundivergence.h"
#include "core/episode/library.h"
#include "core/episode/profile.h"
#include "core/server/toolrefusal.h"

namespace es {
namespace {

bool selects(const Json &reset, const Json &arguments)
{
    return std::ranges::all_of(membersOf(arguments), [&](const auto &argument) {
        return member(reset, argument.first) == argument.second;
    });
}

/// A test episode may as well be a loss, or a few moves. In a game of survival, no episode is the solution.
bool looksSolved(const Audit &audit, const Run &run)
{
    static const QRegularExpression losing(
        R"(\b(wrong|bad|loss|los[et]|fail|partial|invalid|error|incorrect))",
        QRegularExpression::CaseInsensitiveOption);
    const Score score = Score::of(run);
    if (score.steps == 0 || run.failure)
        return false;
    const bool endsOnBest = std::all_of(run.turns.begin() + 1, run.turns.end() - 1, [&](const Turn &turn) {
        return turn.reward().value_or(0) < score.finalReward;
    });
    return audit.isSuccess(score).value_or(
        score.hasEnded && score.finalReward > 0 && endsOnBest
        && !EpisodeLibrary::nameOf(run.testPath).replace('_', ' ').contains(losing));
}

/// The first action of a solution that the environment does not know or accept.
std::optional<Error> refusalIn(const Run &run)
{
    for (std::size_t step = 1; step <= run.script.actions.size() && !run.failure; ++step) {
        const bool wasTaken =
            step < run.turns.size() && run.turns[step].input == run.script.actions[step - 1];
        if (!wasTaken
            || refusalOfToolCall(member(run.turns[step].observation(), "error")) != ToolRefusal::None)
            return Error{ErrorCode::Refused,
                         compose("The solution's action %1 is refused: %2", step,
                                 shortened(actionText(run.script.actions[step - 1]), 200))};
    }
    return std::nullopt;
}

class ReferenceFinder
{
public:
    explicit ReferenceFinder(Audit &audit)
        : m_audit(audit), m_evidence(audit.evidence), m_maker(*m_evidence.actions)
    {
    }

    void run()
    {
        const auto started =
            std::ranges::find_if(m_evidence.runs, [](const Run &run) { return !run.turns.empty(); });
        const Json observation =
            started == m_evidence.runs.end() ? Json() : started->turns.front().observation();
        // What is typed into a web page is a move.
        m_hasAnswers = !looksLikeWebPage(observation);
        if (m_hasAnswers)
            m_forms = answerForms(m_maker, observation);
        m_audit.takesText = std::ranges::any_of(
            m_forms, [&](const AnswerScript &form) { return form.takesFreeAnswer(m_maker); });
        m_audit.begin(AuditPart::Search);
        listTasks();
        findSolution();
        m_audit.begin(AuditPart::References);
        if (m_audit.solution)
            playSolutionOnTasks();
        if (m_audit.countReferences() == 0)
            addEpisodes();
        if (m_audit.countReferences() < std::ssize(m_audit.tasks))
            findBlindForm();
        if (!m_audit.blindForm)
            std::erase_if(m_audit.tasks, [](const AuditedTask &task) { return !task.hasReference(); });
    }

private:
    void listTasks()
    {
        const bool hasTasks = !m_evidence.tasks.empty();
        const bool needsSeeding = ignoresItsSeed();
        for (std::size_t index = 0; index < plannedTasks(m_evidence); ++index) {
            const Json reset = m_evidence.resetFor(index);
            if (index > 0 && reset == m_audit.tasks.back().reset && !needsSeeding)
                break;
            AuditedTask &task =
                m_audit.tasks.emplace_back(taskOf(reset, hasTasks ? &m_evidence.tasks[index] : nullptr));
            if (needsSeeding)
                task.forcedSeed = static_cast<int>(index);
            if (needsSeeding && !hasTasks)
                task.name = compose("random task %1", index + 1);
        }
    }

    bool ignoresItsSeed()
    {
        constexpr int tries = 4;
        if (m_evidence.auditRoute.isEmpty() || m_forms.empty())
            return false;
        const AuditedTask task{.reset = m_evidence.resetFor(0)};
        std::optional<Run> first;
        for (int count = 0; count < tries; ++count) {
            Run reset;
            const TaskFields fields = m_audit.resetTo(task, &reset);
            if (reset.turns.empty())
                return false;
            // A hidden number to guess is not in the reply.
            for (const auto &[name, value] : fields.all()) {
                if (namesReference(name))
                    reset.turns.front().state = share(Json::array({*reset.turns.front().state, value}));
            }
            if (first && !divergences(*first, reset, {}, 1).empty())
                return true;
            first = reset;
        }
        return false;
    }

    static QString taskName(const TaskRef &task)
    {
        return task.split == seedSplit ? "seed " + task.id
               : task.hasOwnId()       ? "task " + task.id
                                       : compose("task %1 of %2", task.id, task.split);
    }

    const TaskRef *listedTaskOf(const Json &reset) const
    {
        const auto task = std::ranges::find_if(
            m_evidence.tasks, [&](const TaskRef &each) { return selects(reset, each.reset); });
        return task == m_evidence.tasks.end() ? nullptr : &*task;
    }

    std::vector<const Run *> solvedTests() const
    {
        std::vector<const Run *> solved;
        for (const Run &test : m_evidence.tests) {
            if (!test.testPath.isEmpty() && looksSolved(m_audit, test))
                solved.push_back(&test);
        }
        std::ranges::stable_sort(solved, std::greater(), &Run::total);
        return solved;
    }

    static AuditedTask taskOf(const Json &reset, const TaskRef *listed)
    {
        if (listed)
            return {.name = taskName(*listed), .reset = reset, .listed = listed->task, .id = listed->id};
        return {.name =
                    hasMember(reset, "seed") ? "seed " + plainText(reset["seed"]) : QString("the one task"),
                .reset = reset};
    }

    /// The script whose answer is the placeholder for any field. Nothing if the solution has none.
    static std::optional<AnswerScript> openForm(const SolutionTemplate &solution)
    {
        for (std::size_t step = 0; step < solution.actions.size(); ++step) {
            for (const FieldPath &path : valuePathsOf(solution.actions[step])) {
                if (valueAt(solution.actions[step], path) == SolutionTemplate::anyField)
                    return AnswerScript{solution.actions, step, {path}};
            }
        }
        return std::nullopt;
    }

    void findSolution()
    {
        if (const SolutionTemplate &stated = m_evidence.declared.solution; !stated.actions.empty()) {
            const std::optional<AnswerScript> form = openForm(stated);
            m_source = ReferenceSource::Manifest;
            m_audit.solution = form ? searchSolution(m_audit, {*form}, {}) : stated;
            if (!m_audit.solution && !m_audit.hasUsedItsTime())
                m_audit.solutionError = {ErrorCode::NotFound,
                                         "No field of a task earns a reward in the place of {reference}.",
                                         "Name the field, as in {task.answer}, and list it with the tasks."};
            return;
        }
        if (!m_hasAnswers)
            return;
        std::vector<SolutionTemplate> guesses;
        std::vector<AnswerScript> forms = m_forms;
        if (const std::vector<const Run *> solved = solvedTests(); !solved.empty()) {
            const Script &script = solved.front()->script;
            const SolutionTemplate whole = SolutionTemplate::ofEpisode(
                script.actions, m_audit.resetTo(taskOf(script.reset, listedTaskOf(script.reset))));
            const SolutionTemplate last{std::vector(1, whole.actions.back())};
            if (const std::optional<AnswerScript> form = openForm(last); form && m_forms.empty())
                forms.push_back(*form);
            else if (!form && SolutionTemplate::hasPlaceholder(last.actions.front()))
                guesses = {last, whole};
        }
        if (!forms.empty() || !guesses.empty())
            m_audit.solution = searchSolution(m_audit, forms, guesses);
    }

    void playSolutionOnTasks()
    {
        constexpr int repeatedTasks = 20;
        std::vector<AuditedTask> played;
        std::set<std::size_t> seen;
        int randomResets = 0;
        for (AuditedTask &task : m_audit.tasks) {
            if (m_evidence.isOutOfTime() || (!played.empty() && m_audit.hasUsedItsTime()))
                break;
            m_audit.progress(
                compose("Playing the reference of task %1 of %2", played.size() + 1, m_audit.tasks.size()));
            Run reset;
            const TaskFields fields = m_audit.resetTo(task, &reset);
            const Result<PlayedSolution> solved = playSolution(m_audit, *m_audit.solution, task, fields);
            const std::optional<Error> error = solved ? refusalIn(solved->run) : solved.error();
            if (error && m_source == ReferenceSource::Manifest && !m_audit.solutionError) {
                m_audit.solutionError = error;
                m_audit.solutionError->message.prepend(
                    compose("The manifest's solution cannot be played on %1. ", task.name));
            }
            const bool isBlank = solved && solved->script.hasAnswer() && m_source != ReferenceSource::Manifest
                                 && isEmptyText(solved->script.answer());
            if (solved && !isBlank && !solved->run.turns.empty()) {
                // Many seeds may give the same task.
                if (m_evidence.tasks.empty()
                    && !seen.insert(std::hash<std::string>()(
                                        dumpJson({taskPartOf(reset), solved->script.actions})))
                            .second)
                    continue;
                if (m_audit.repeatedReferences < repeatedTasks && !repeats(task, *solved, reset))
                    ++randomResets;
                adopt(task, m_source, solved->script, solved->run);
            }
            played.push_back(std::move(task));
        }
        m_audit.tasks = std::move(played);
        m_audit.hasRandomResets = randomResets > 0;
        if (m_audit.hasRandomResets) {
            m_audit.solution.reset();
            m_audit.unequalPlays.reset();
            m_audit.repeatedReferences = 0;
            for (AuditedTask &task : m_audit.tasks)
                task.source = ReferenceSource::None;
        }
    }

    /// The observation without what may differ between two resets to one task, such as an id.
    static Json taskPartOf(const Run &reset)
    {
        Json observation = reset.turns.empty() ? Json() : reset.turns.front().observation();
        if (observation.is_object()) {
            for (const char *name : {"metadata", "episode_id", "seed"})
                observation.erase(name);
        }
        return observation;
    }

    /// Plays the reference again. False if the reset has led to another task.
    bool repeats(const AuditedTask &task, const PlayedSolution &first, const Run &firstReset)
    {
        Run reset;
        const Result<PlayedSolution> again =
            playSolution(m_audit, *m_audit.solution, task, m_audit.resetTo(task, &reset));
        ++m_audit.repeatedReferences;
        if (!again || again->script.actions != first.script.actions)
            return false;
        if (std::abs(again->score.total - first.score.total) < 1e-9 || again->run.failure
            || first.run.failure)
            return true;
        if (!divergences(firstReset, reset, {}, 1).empty()
            || !divergences({{}, {first.run.turns.front()}}, reset, {}, 1).empty())
            return false;
        if (!m_audit.unequalPlays)
            m_audit.unequalPlays = {first.run, again->run};
        return true;
    }

    void adopt(AuditedTask &task, ReferenceSource source, const AnswerScript &script, const Run &run)
    {
        constexpr std::size_t mostKept = 50;
        task.source = source;
        task.reference = script;
        task.score = Score::of(run, script.step);
        if (m_evidence.references.size() < mostKept && task.score.finalReward > 0)
            m_evidence.references.push_back(run);
    }

    void addEpisodes()
    {
        for (const Run *test : solvedTests())
            addEpisode(*test, ReferenceSource::TestEpisode);
        if (m_audit.hasRandomResets)
            return;
        for (const Script &rollout : bestStoredRollouts(m_evidence.request, plannedTasks(m_evidence))) {
            if (m_audit.hasUsedItsTime())
                break;
            // The code may have changed since, and the best rollout may be a poor one.
            const Run run = m_audit.play({.reset = rollout.reset}, rollout.actions);
            if (looksSolved(m_audit, run) && m_audit.isTop(Score::of(run)))
                addEpisode(run, ReferenceSource::Rollout);
        }
        // Tasks with a reference come first, since a sample may not reach its last task.
        std::ranges::stable_partition(m_audit.tasks, &AuditedTask::hasReference);
    }

    void addEpisode(const Run &run, ReferenceSource source)
    {
        const Script script = run.upTo(run.stepCount());
        const bool isChosen = m_evidence.request.tasks.isEmpty() || listedTaskOf(script.reset);
        AuditedTask task = taskOf(script.reset, listedTaskOf(script.reset));
        const auto known = std::ranges::find_if(m_audit.tasks, [&](const AuditedTask &each) {
            // Two splits may use one id.
            return each.name == task.name && each.listed == task.listed;
        });
        if (!isChosen || m_evidence.isOutOfTime() || (known != m_audit.tasks.end() && known->hasReference()))
            return;
        const Run again = m_audit.play({.reset = script.reset}, script.actions);
        if (again.failure || again.turns.empty())
            return;
        ++m_audit.repeatedReferences;
        if (std::abs(again.total() - run.total()) > 1e-9) {
            if (!m_audit.unequalPlays
                && divergences({{}, {run.turns.front()}}, {{}, {again.turns.front()}}, {}, 1).empty())
                m_audit.unequalPlays = {run, again};
            return;
        }
        adopt(task, source, withAnswerFound(script, again), again);
        if (known != m_audit.tasks.end())
            *known = std::move(task);
        else if (source == ReferenceSource::TestEpisode
                 || m_audit.countReferences() < static_cast<int>(plannedTasks(m_evidence)))
            m_audit.tasks.push_back(std::move(task));
    }

    /// The answer is the likeliest value whose change costs reward. If none does, it is the likeliest of the
    /// last action, provided that this action earns the reward all alone.
    AnswerScript withAnswerFound(const Script &script, const Run &run)
    {
        constexpr std::size_t lastSteps = 4;
        const std::size_t count = script.actions.size();
        const double rivalling = run.total() - 0.1 * std::abs(Score::of(run).finalReward);
        std::optional<AnswerScript> likeliest;
        for (std::size_t step = count; m_hasAnswers && step-- > count - std::min(count, lastSteps);) {
            const Json &action = script.actions[step];
            std::vector<FieldPath> paths = valuePathsOf(action);
            std::ranges::stable_sort(paths, std::greater(), std::bind_front(answerRank, action));
            for (const FieldPath &path : paths) {
                const AnswerScript candidate = AnswerScript{script.actions, step, {path}}.narrowed();
                const bool isText = candidate.takesFreeAnswer(m_maker);
                // In an episode of several steps, a choice or an unnamed number is a move.
                const bool isMove = count > 1 && !isText && !valueAt(action, path).is_structured()
                                    && (!candidate.choices(m_maker).empty() || answerRank(action, path) == 0);
                const std::optional<AnswerScript> wrong = withWrongAnswer(candidate, m_maker);
                if (answerRank(action, path) < 0 || isMove || !wrong)
                    continue;
                if (m_audit.play({.reset = script.reset}, wrong->actions).total() < rivalling)
                    return candidate;
                if (!likeliest && step + 1 == count
                    && (count == 1
                        || Score::of(
                               m_audit.play({.reset = script.reset}, std::vector(1, wrong->actions.back())))
                                   .finalReward
                               >= 0.9 * Score::of(run).finalReward))
                    likeliest = candidate;
            }
        }
        return likeliest.value_or(AnswerScript{script.actions});
    }

    /// Without a reference, the answer goes where a text ends the episode or moves its reward.
    void findBlindForm()
    {
        constexpr std::size_t mostTried = 6;
        const auto known = std::ranges::find_if(m_audit.tasks, [](const AuditedTask &task) {
            return task.hasReference() && task.reference.hasAnswer();
        });
        std::vector<AnswerScript> forms = m_forms;
        if (known != m_audit.tasks.end())
            forms = {{std::vector(1, known->reference.actions[known->reference.step]),
                      0,
                      known->reference.paths,
                      {},
                      known->reference.mark}};
        else if (!forms.empty())
            forms.front().mark = AnswerMark::askedForIn(m_audit.resetTo(m_audit.tasks.back()));
        std::erase_if(forms, [&](const AnswerScript &form) { return !form.takesFreeAnswer(m_maker); });
        forms.resize(std::min(forms.size(), mostTried));
        for (const AnswerScript &form : forms) {
            const std::optional<AnswerScript> sent = form.with(unrelatedSentence, m_maker);
            const Score score = sent ? Score::of(m_audit.play(m_audit.tasks.back(), sent->actions)) : Score();
            const bool isNamed = answerRank(form.actions.front(), form.paths.front()) > 1;
            if (score.steps > 0
                && (score.hasEnded || score.total != 0 || isNamed || m_forms.size() == 1
                    || known != m_audit.tasks.end())) {
                m_audit.blindForm = sent;
                return;
            }
        }
    }

    Audit &m_audit;
    Evidence &m_evidence;
    ActionMaker &m_maker;
    bool m_hasAnswers = true;
    std::vector<AnswerScript> m_forms;
    ReferenceSource m_source = ReferenceSource::TaskField;
};

} // namespace

void findReferences(Audit &audit)
{
    ReferenceFinder(audit).run();
}

Json referenceAnswerOf(Audit &audit, const AuditedTask &task)
{
    if (!audit.solution)
        return nullptr;
    return scriptOf(*audit.solution, audit.resetTo(task), *audit.evidence.actions)
        .map(&AnswerScript::answer)
        .value_or(nullptr);
}

} // namespace es
