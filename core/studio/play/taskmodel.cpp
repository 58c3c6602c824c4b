#include "taskmodel.h"

#include "core/client/plainapi.h"
#include "core/shapes/pageactions.h"
#include "core/tasks/tasklisting.h"

namespace es {

TaskModel::TaskModel(OpenTarget &openTarget) : m_openTarget(openTarget)
{
    connect(&m_play, &PlayModel::described, this, &TaskModel::followPlay);
    connect(&openTarget, &OpenTarget::interrupted, this, [this] { m_reading.drop(); });
    connect(this, &TaskModel::splitsChanged, this, [this] { m_play.timeline().setOfTasks(leadsPlay()); });
}

void TaskModel::followPlay()
{
    m_reading.drop();
    m_set.reset();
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
    ES_TRY(m_set->find());
    m_splits = m_set->splits();
    if (std::ranges::count(m_splits, m_split, &TaskSet::Split::name) == 0)
        m_split = m_splits.empty() ? QString() : m_splits.front().name;
    emit splitsChanged();
    ES_RETURN(readSplit());
}

Task<> TaskModel::readSplit()
{
    const auto found = std::ranges::find(m_splits, m_split, &TaskSet::Split::name);
    const TaskSet::Split split = found == m_splits.end() ? TaskSet::Split() : *found;
    for (qint64 start = 0; start < std::min(split.count, limits::tasks); start = std::ssize(m_tasks)) {
        ES_TRY_VALUE(TaskRefs page, m_set->readPage(split, start));
        // Only now, so that the list does not blink after a save.
        m_tasks.resize(start);
        for (TaskRef &task : page) {
            m_play.secrets().scrub(task.task);
            m_tasks.push_back(std::move(task));
        }
        addRows(start);
    }
    co_return {};
}

void TaskModel::setSplit(const QString &name)
{
    if (std::exchange(m_split, name) == name || !m_set)
        return;
    m_tasks.clear();
    addRows(0);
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

int TaskModel::chosenRow() const
{
    const auto row = std::ranges::lower_bound(m_rows, static_cast<std::size_t>(m_chosen.index));
    const bool isListed = m_chosen.split == m_split && row != m_rows.end() && m_tasks[*row].id == m_chosen.id;
    return isListed ? static_cast<int>(row - m_rows.begin()) : -1;
}

void TaskModel::choose(int row)
{
    if (row < 0 || row >= rowCount() || !m_set || m_set->splits().empty()
        || m_play.status() != PlayModel::Status::Live || m_play.isBusy())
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
