#pragma once

#include "core/eval/resettasks.h"
#include "core/studio/play/playmodel.h"
#include "widgets/controls/commands.h"
#include "widgets/forms/formbinding.h"

#include <QWidget>

namespace es {

/// A list of the tasks that a reset can name. Choosing a task starts it.
class TaskChoice : public QWidget
{
    Q_OBJECT

public:
    /// The choice is kept among the reset's other `arguments`.
    TaskChoice(PlayModel &play, FormBinding &arguments, Commands &commands, QWidget *mode);

    /// Fills the list from the reset's schema. If that has no tasks, hides the list and returns false.
    bool listTasks();

private:
    void search();
    void start(const Json &task);
    void followEpisode();
    void keep(const Json &task);

    PlayModel &m_play;
    FormBinding &m_arguments;
    QComboBox *m_list;
    QAction *m_open;
    ResetTasks m_tasks;
    SharedEpisode m_episode;
};

} // namespace es
