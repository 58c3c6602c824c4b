#pragma once

#include "core/studio/play/playmodel.h"
#include "widgets/controls/commands.h"
#include "widgets/forms/formbinding.h"

namespace es {

class TaskChoice;

/// The seed, the environment's own reset arguments, a plain server's parameters, and Reset.
class EpisodePanel : public QWidget
{
    Q_OBJECT

public:
    EpisodePanel(PlayModel &play, Commands &commands, QWidget *mode);

    QAction *resetAction() const { return m_reset; }
    /// Resets with the task's arguments, which stay in the form so that the next reset repeats the task.
    void startTask(const TaskRef &task);
    /// Adds the task's arguments to those of later resets, and returns them all.
    Json keepTask(const TaskRef &task);

private:
    void rebuild();
    void reset(const Json &arguments);
    void showArguments();
    void refresh();

    PlayModel &m_play;
    QAction *m_reset;
    QLineEdit *m_seed;
    QAction *m_unfold;
    QPushButton *m_unfoldButton;
    SchemaForm *m_arguments;
    TextBox *m_json;
    QLabel *m_queryHeading;
    SchemaForm *m_query;
    Notice *m_notice;
    FormBinding *m_binding;
    TaskChoice *m_task;
    /// What the forms were built from, so that reconnecting keeps what was typed.
    Json m_schemas;
};

} // namespace es
