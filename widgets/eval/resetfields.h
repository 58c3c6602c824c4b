#pragma once

#include "core/eval/resettasks.h"
#include "core/studio/eval/evalmodel.h"
#include "core/studio/target/opentarget.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace es {

class TextBox;

/// The arguments of a run's resets, with the task among them as a list that follows Play's.
class ResetFields : public QWidget
{
    Q_OBJECT

public:
    ResetFields(OpenTarget &openTarget, PolicyChoice &policy);

    /// As typed, or `ifEmpty`.
    Result<Json> arguments(const Json &ifEmpty) const;
    /// What a run gets if no arguments are typed.
    void setUsual(const Json &arguments);

signals:
    void submitted();

private:
    void listTasks();
    void followPlay();
    /// Into the arguments, for which an empty box stands for `ifEmpty`.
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
    /// The last that was taken from Play, so that a choice made here lasts until Play's changes.
    Json m_followedTask;
    Json m_usual = Json::object();
};

} // namespace es
