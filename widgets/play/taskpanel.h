#pragma once

#include "core/studio/play/taskrollouts.h"
#include "widgets/controls/commands.h"

#include <QWidget>

class QComboBox;

#include <QPushButton>

namespace es {

class RowTable;

/// Lists and searches the open target's tasks. A click or Enter plays one. It hides while there are none.
class TaskPanel : public QWidget
{
    Q_OBJECT

public:
    TaskPanel(TaskModel &tasks, TaskRollouts &rollouts, Commands &commands, QWidget *mode);

    /// Beside a picture, the action needs the room, so the list opens from a button.
    void setCompact(bool isCompact);

private:
    void popUpTasks();
    enum Column { Id, Text, Details };

    QString text(int row, int column) const;
    void showSplits();
    void showRows();

    TaskModel &m_tasks;
    const TaskRollouts &m_rollouts;
    QComboBox *m_splits;
    RowTable *m_list;
    QWidget *m_listPart;
    QPushButton *m_chosen;
    QList<QAction *> m_commands;
};

} // namespace es
