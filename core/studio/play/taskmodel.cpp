#include "taskmodel.h"

#include "core/base/waiting.h"
#include "core/client/plainapi.h"
#include "core/shapes/pageactions.h"
#include "core/tasks/tasklisting.h"

namespace es {

TaskModel::TaskModel(OpenTarget &openTarget) : m_openTarget(openTarget)
{
    connect(&m_play, &PlayModel::described, this, &TaskModel::followPlay);
    connect(&openTarget, &OpenTarget::interrupted, this, [this] { m_reading.drop(); });
    connect(&m_play.timeline(), &Timeline::turnShown, this, &TaskModel::followTimeline);
    connect(this, &TaskModel::splitsChanged, this, [this] { m_play.timeline().setOfTasks(leadsPlay()); });
}

void TaskModel::followPlay()
{
    m_reading.drop();
    m_set.reset();
    m_hasSplits = false;
    setProblem({});
    if (m_play.status() == PlayModel::Status::Live && m_openTarget.running()) {
        m_set = std::make_shared<TaskSet>(m_openTarget.running()->endpoint(), m_play.description(),
                                          manifestTasksOf(*m_openTarget.target()));
        return m_reading.start(list(), [this](const Result<> &listed) {
            // Play reports a server that has gone.
            if (!listed && listed.error().code != ErrorCode::Disconnected
                && listed.error().code != ErrorCode::TimedOut)
                setProblem(listed.error());
        });
    }
    m_splits.clear();
    m_tasks.clear();
    m_chosen = {};
    addRows(0);
    emit splitsChanged();
}

bool TaskModel::leadsPlay() const
{
    return !m_splits.empty() && pictureFlagsOf(m_play.description().schemas).empty();
}

Task<> TaskModel::list()
{
    // A hand-written server may not survive a second request beside the first reset.
    if (m_play.description().isPlain()) {
        ES_TRY(sleepFor(std::chrono::milliseconds(0)));
        ES_TRY(m_openTarget.untilSettled());
    }
    ES_TRY(m_set->find());
    m_splits = m_set->splits();
    m_hasSplits = true;
    if (std::ranges::count(m_splits, m_split, &TaskSet::Split::name) == 0)
        m_split = m_splits.empty() ? QString() : m_splits.front().name;
    emit splitsChanged();
    ES_RETURN(readSplit());
}

Task<> TaskModel::readSplit()
{
    const auto found = std::ranges::find(m_splits, m_split, &TaskSet::Split::name);
    const TaskSet::Split split = found == m_splits.end() ? TaskSet::Split() : *found;
    if (split.count == 0) {
        m_tasks.clear();
        addRows(0);
    }
    for (qint64 start = 0; start < std::min(split.count, limits::tasks); start = std::ssize(m_tasks)) {
        ES_TRY_VALUE(TaskRefs page, m_set->readPage(split, start));
        // The old tasks stay until their replacements have come, so that the list does not blink after a
        // save.
        m_tasks.resize(start);
        m_tasks.reserve(std::min(split.count, limits::tasks));
        for (TaskRef &task : page) {
            m_play.secrets().scrub(task.task);
            m_tasks.push_back(std::move(task));
        }
        addRows(start);
    }
    followChosenTask();
    co_return {};
}

// After a save, the index that selected the task may select another.
void TaskModel::followChosenTask()
{
    if (m_chosen.split != m_split || !member(m_chosen.reset, "index").is_number_integer())
        return;
    const auto listed = std::ranges::find(m_tasks, m_chosen.id, &TaskRef::id);
    if (listed == m_tasks.end())
        return m_play.setTask(m_chosen = {});
    if (m_chosen.reset["index"] == listed->index || !hasMember(m_chosen.reset, "split"))
        return;
    m_chosen.reset["index"] = listed->index;
    m_play.setTask(m_chosen);
    emit adopted(m_chosen);
}

void TaskModel::setSplit(const QString &name)
{
    if (std::exchange(m_split, name) == name)
        return;
    m_tasks.clear();
    addRows(0);
    // After a save, the old splits are on show until list() has found the new ones. It then reads this one.
    if (!m_hasSplits)
        return;
    m_reading.start(readSplit(), [this](const Result<> &read) {
        setProblem(read ? std::nullopt : std::optional(read.error()));
    });
}

void TaskModel::setSearch(const QString &text)
{
    m_searched = text.split(' ', Qt::SkipEmptyParts);
    addRows(0);
}

void TaskModel::addRows(std::size_t firstTask)
{
    if (firstTask == 0)
        m_rows.clear();
    for (std::size_t index = firstTask; index < m_tasks.size(); ++index) {
        const TaskRef &task = m_tasks[index];
        const QString text =
            m_searched.isEmpty()
                ? QString()
                : QStringList{task.id, task.text(), textOf(member(task.task, "difficulty"))}.join(' ');
        if (std::ranges::all_of(
                m_searched, [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); }))
            m_rows.push_back(index);
    }
    emit rowsChanged();
}

int TaskModel::shownRow() const
{
    if (textOf(member(m_shown, "split")) != m_split)
        return -1;
    const auto row =
        std::ranges::find(m_rows, textOf(member(m_shown, "id")),
                          [this](std::size_t index) -> const QString & { return m_tasks[index].id; });
    return row == m_rows.end() ? -1 : static_cast<int>(row - m_rows.begin());
}

void TaskModel::followTimeline()
{
    const SharedEpisode &episode = m_play.timeline().episode();
    if (episode->isEmpty() || std::exchange(m_followed, episode).lock() == episode)
        return;
    const Turn reset =
        episode->bytesWithoutState(0) < heavyBytes && episode->header().target == m_play.identity().target
            ? episode->turnWithoutState(0)
            : Turn();
    m_shown = member(reset.note, "task");
    if (m_play.isOnShow() && m_shown.is_object() && m_shown != m_chosen.label()) {
        m_chosen = {.split = textOf(member(m_shown, "split")),
                    .id = textOf(member(m_shown, "id")),
                    .reset = m_play.unseededReset()};
        m_play.setTask(m_chosen);
        emit adopted(m_chosen);
    }
    if (const QString split = textOf(member(m_shown, "split"));
        split != m_split && std::ranges::count(m_splits, split, &TaskSet::Split::name) > 0) {
        setSplit(split);
        emit splitsChanged();
    }
    emit shownTaskChanged();
}

void TaskModel::choose(int row)
{
    if (row < 0 || row >= rowCount() || !m_hasSplits || m_play.status() != PlayModel::Status::Live
        || m_play.isBusy())
        return;
    m_chosen = taskAt(row);
    const auto start = [this, set = m_set](const Result<> &confirmed) {
        const QStringList warnings = confirmed ? set->selection()->warnings : QStringList();
        setProblem(!confirmed           ? std::optional(confirmed.error())
                   : warnings.isEmpty() ? std::nullopt
                                        : std::optional(Error{ErrorCode::Mismatch, warnings.join(' ')}));
        m_chosen.reset = confirmed ? set->selection()->selector.resetFor(m_chosen) : Json();
        m_play.setTask(m_chosen);
        emit chosen(m_chosen);
    };
    if (m_set->selection())
        return start({});
    Request base{Request::Kind::Reset, m_play.secrets().reveal(m_play.unseededReset()), m_play.query()};
    for (const Json *arguments : {&m_play.resetArguments(), &m_play.query()}) {
        for (const auto &argument : membersOf(*arguments)) {
            if (isTaskName(argument.first))
                (arguments == &m_play.query() ? base.query : base.data).erase(argument.first);
        }
    }
    m_play.lendClient([&](EnvClient *client) { return m_set->confirm(client, base); }, start);
}

void TaskModel::setProblem(const std::optional<Error> &problem)
{
    m_problem = problem ? std::optional(m_play.secrets().scrubbed(*problem)) : std::nullopt;
    emit problemChanged();
}

} // namespace es
