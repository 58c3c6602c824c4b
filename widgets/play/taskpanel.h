#pragma once

#include "core/studio/play/taskmodel.h"
#include "widgets/controls/commands.h"

#include <QWidget>

class QComboBox;

namespace es {

class RowTable;

/// Lists and searches the open target's tasks. A click or Enter plays one. It hides while there are none.
class TaskPanel : public QWidget
{
    Q_OBJECT

public:
    TaskPanel(TaskModel &tasks, Commands &commands, QWidget *mode);

private:
    void showSplits();
    void showRows();

    TaskModel &m_tasks;
    QComboBox *m_splits;
    RowTable *m_list;
    QList<QAction *> m_commands;
};

} // namespace es
