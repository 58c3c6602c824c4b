#include "taskrollouts.h"

#include "core/base/text.h"

namespace es {

TaskRollouts::TaskRollouts(Opener &opener, RunStore &store, TaskModel &tasks)
    : m_opener(opener), m_store(store), m_tasks(tasks)
{
    connect(&store, &RunStore::scored, this, &TaskRollouts::changed);
    connect(&m_play.timeline(), &Timeline::episodeReplaced, this, &TaskRollouts::changed);
    connect(&tasks, &TaskModel::shownTaskChanged, this, &TaskRollouts::changed);
    connect(&tasks, &TaskModel::rowsChanged, this, &TaskRollouts::changed);
}

void TaskRollouts::open(qint64 episode)
{
    m_store.readEpisode(*m_store.shown(), episode,
                        [this, run = m_store.shown(), episode](const SharedEpisode &read) {
                            m_run = run;
                            m_opened = read;
                            m_episode = episode;
                            m_opener.showEpisode(read);
                        });
}

void TaskRollouts::step(int direction)
{
    if (canStep(direction))
        open(neighbour(direction));
}

bool TaskRollouts::showsRollout() const
{
    return m_store.shown() && m_run.lock() == m_store.shown()
           && m_opened.lock() == m_play.timeline().episode();
}

qint64 TaskRollouts::firstEpisodeOf(const TaskRef &task) const
{
    const SharedRun &run = m_store.shown();
    if (!run || run->header().environment.target != m_play.identity().target)
        return -1;
    const qint64 first = run->firstEpisodeOf(task.id);
    return first >= 0 && run->settings().taskOf(first).isSameAs(task) ? first : -1;
}

qint64 TaskRollouts::firstEpisode() const
{
    if (showsRollout())
        return m_episode - m_episode % m_store.shown()->settings().rollouts;
    const int row = m_play.isOnShow() ? m_tasks.shownRow() : -1;
    return row < 0 ? -1 : firstEpisodeOf(m_tasks.taskAt(row));
}

qint64 TaskRollouts::neighbour(int direction) const
{
    const qint64 first = firstEpisode();
    if (first < 0)
        return -1;
    const qint64 end = first + m_store.shown()->settings().rollouts;
    const qint64 from = showsRollout() ? m_episode : direction > 0 ? first - 1 : end;
    for (qint64 episode = from + direction; episode >= first && episode < end; episode += direction) {
        if (m_store.shown()->find(episode))
            return episode;
    }
    return -1;
}

QString TaskRollouts::caption() const
{
    if (!canStep(1) && !canStep(-1))
        return {};
    const qint64 rollouts = m_store.shown()->settings().rollouts;
    return showsRollout() ? compose("Rollout %1 of %2", m_episode % rollouts + 1, rollouts)
                          : counted(rollouts, "rollout");
}

QString TaskRollouts::solvedText(const TaskRef &task) const
{
    const std::vector<TaskScore> &all = m_store.scores().tasks.all;
    const qint64 first = firstEpisodeOf(task);
    const auto score = std::ranges::lower_bound(all, first, {}, &TaskScore::firstEpisode);
    return score != all.end() && score->firstEpisode == first && m_store.scores().successRule
               ? compose("%1/%2", score->successes, score->trials)
               : QString();
}

} // namespace es
