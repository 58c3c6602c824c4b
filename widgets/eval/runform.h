#pragma once

#include "core/eval/resettasks.h"
#include "core/studio/evalsession.h"
#include "widgets/controls/commands.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;

namespace es {

class Notice;
class ParameterFields;
class TextBox;

/// What the next run is to be.
class RunForm : public QWidget
{
    Q_OBJECT

public:
    /// `mode` is the home of its commands, and `harnessTabs` goes on top.
    RunForm(Workspace &workspace, PolicyChoice &policy, EvalSession &session, Commands &commands,
            QWidget *mode, QWidget *harnessTabs);

    void start();

signals:
    void startWanted();
    void announced(const QString &message);

private:
    /// As typed, or `ifEmpty`.
    Result<Json> resetArguments(const Json &ifEmpty) const;
    Result<Json> parameters() const;
    void listTasks();
    void followPlay();
    /// Into the reset's arguments, for which an empty box stands for `ifEmpty`.
    void writeTask(const Json &task, const Json &ifEmpty);
    void showTask();
    void copyCommand();
    void showDefaults();
    void refresh();

    Workspace &m_workspace;
    PolicyChoice &m_policy;
    EvalSession &m_session;
    QAction *m_cancel;
    ParameterFields *m_numbers;
    QLabel *m_taskTitle;
    QComboBox *m_taskList;
    QLabel *m_taskAdvice;
    TextBox *m_reset;
    QCheckBox *m_reuses;
    QPushButton *m_startButton;
    QPushButton *m_cancelButton;
    QString m_target;
    ResetTasks m_tasks;
    /// The last that was taken from Play, so that a choice made here lasts until Play's changes.
    Json m_followedTask;
    /// What a run gets if no arguments are typed.
    Json m_usualReset = Json::object();
    LatestOnly m_readingDefaults{this};
};

} // namespace es
