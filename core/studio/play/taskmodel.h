#pragma once

#include "core/studio/target/opentarget.h"
#include "core/tasks/taskset.h"

namespace es {

/// The open target's tasks, one split at a time. They are listed again after each reload.
class TaskModel : public QObject
{
    Q_OBJECT

public:
    explicit TaskModel(OpenTarget &openTarget);

    /// Empty if the target has no tasks.
    const std::vector<TaskSet::Split> &splits() const { return m_splits; }
    /// False if there are no tasks, or if the environment is a web page, which needs the room on screen.
    bool leadsPlay() const;
    const QString &split() const { return m_split; }
    void setSplit(const QString &name);
    /// Keeps the tasks whose id, text or difficulty has every word of `text`.
    void setSearch(const QString &text);

    /// The tasks that match the search. A large split gains rows while it is read.
    int rowCount() const { return static_cast<int>(m_rows.size()); }
    const TaskRef &taskAt(int row) const { return m_tasks[m_rows[row]]; }
    /// The row of the task whose episode is on show, or -1.
    int shownRow() const;

    /// Leads to chosen() or to a problem. The first call finds the reset arguments that select a task.
    void choose(int row);
    const std::optional<Error> &problem() const { return m_problem; }

signals:
    void splitsChanged();
    void rowsChanged();
    void problemChanged();
    /// The task is to be reset to. Its `reset` is null if it cannot be selected, and any reset must then do.
    void chosen(const es::TaskRef &task);
    /// The next reset is to repeat this task, which a branch has brought or a save has moved.
    void adopted(const es::TaskRef &task);
    void shownTaskChanged();

private:
    void followPlay();
    void followTimeline();
    void followChosenTask();
    Task<> list();
    Task<> readSplit();
    void addRows(std::size_t firstTask);
    void setProblem(const std::optional<Error> &problem);

    OpenTarget &m_openTarget;
    PlayModel &m_play = m_openTarget.play();
    std::shared_ptr<TaskSet> m_set;
    /// Whether m_splits are those of m_set.
    bool m_hasSplits = false;
    std::vector<TaskSet::Split> m_splits;
    QString m_split;
    QStringList m_searched;
    TaskRefs m_tasks;
    /// Indexes into m_tasks.
    std::vector<std::size_t> m_rows;
    TaskRef m_chosen;
    /// The TaskRef::label() of the episode on show. Null if it has no task.
    Json m_shown;
    std::weak_ptr<Episode> m_followed;
    std::optional<Error> m_problem;
    TaskSlot m_reading{this};
};

} // namespace es
