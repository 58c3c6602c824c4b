#pragma once

#include "taskmodel.h"

#include "core/studio/eval/runstore.h"
#include "core/studio/target/opener.h"

namespace es {

/// The rollouts that the run on show in Evaluate has of the task on show in Play.
class TaskRollouts : public QObject
{
    Q_OBJECT

public:
    TaskRollouts(Opener &opener, RunStore &store, TaskModel &tasks);

    /// Shows that episode of the run in Play.
    void open(qint64 episode);
    /// Opens the next (1) or previous (-1) rollout. From an episode of the user's own, that is the first or
    /// last.
    void step(int direction);
    bool canStep(int direction) const { return neighbour(direction) >= 0; }
    /// "Rollout 4 of 8", or "8 rollouts" beside the user's own episode. Empty if there are none to step
    /// through.
    QString caption() const;

    /// "3/8", for a task of the open target that the run has judged. Empty for any other.
    QString solvedText(const TaskRef &task) const;

signals:
    void changed();

private:
    bool showsRollout() const;
    qint64 firstEpisodeOf(const TaskRef &task) const;
    /// The first of the rollouts to step through, or -1.
    qint64 firstEpisode() const;
    qint64 neighbour(int direction) const;

    Opener &m_opener;
    RunStore &m_store;
    TaskModel &m_tasks;
    PlayModel &m_play = m_opener.openTarget().play();
    std::weak_ptr<EvalRun> m_run;
    std::weak_ptr<Episode> m_opened;
    qint64 m_episode = -1;
};

} // namespace es
