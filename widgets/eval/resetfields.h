#pragma once

#include "core/eval/resettasks.h"
#include "core/studio/eval/evalmodel.h"
#include "core/studio/target/opentarget.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace es {

class TextBox;

/// Edits a run's reset arguments. The task argument also has a list, which follows the task chosen in Play.
class ResetFields : public QWidget
{
    Q_OBJECT

public:
    ResetFields(OpenTarget &openTarget, PolicyChoice &policy);

    /// Returns the typed arguments, or `ifEmpty` if the box is empty.
    Result<Json> arguments(const Json &ifEmpty) const;
    /// What a run gets if no arguments are typed.
    void setUsual(const Json &arguments);

signals:
    void submitted();

private:
    void listTasks();
    void followPlay();
    /// Writes `task` into the typed arguments. An empty box stands for `ifEmpty`.
    void writeTask(const Json &task, const Json &ifEmpty);
    void showTask();

    PlayModel &m_play;
    PolicyChoice &m_policy;
    QLabel *m_taskTitle;
    QComboBox *m_taskList;
    QLabel *m_taskAdvice;
    TextBox *m_text;
    QString m_target;
    ResetTasks m_tasks;
    /// The last task taken from Play, so that a choice made here lasts until Play's task changes.
    Json m_followedTask;
    Json m_usual = Json::object();
};

} // namespace es
