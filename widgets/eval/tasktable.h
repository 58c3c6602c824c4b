#pragma once

#include "core/studio/eval/runstore.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// The tasks of the run on show, each with a dot for every rollout.
class TaskTable : public RowTable
{
    Q_OBJECT

public:
    explicit TaskTable(RunStore &store);

signals:
    void taskChosen(qint64 firstEpisode);

private:
    enum ColumnIndex { Id, Text, Rollouts, Group, Mean };

    void fitColumn(int column, int widest);
    const TaskScore *scoreAt(int row) const;
    QString text(int row, int column) const;
    QString rolloutsText(const TaskScore &score) const;

    RunStore &m_store;
};

} // namespace es
