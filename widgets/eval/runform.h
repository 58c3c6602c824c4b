#pragma once

#include "core/studio/eval/evalmodel.h"
#include "core/studio/play/taskmodel.h"
#include "widgets/controls/commands.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;

namespace es {

class ParameterFields;
class ResetFields;

/// The form for the settings of the next run.
class RunForm : public QWidget
{
    Q_OBJECT

public:
    /// `mode` is the home of its commands, and `harnessTabs` goes on top.
    RunForm(PolicyChoice &policy, TaskModel &tasks, EvalModel &eval, Commands &commands, QWidget *mode,
            QWidget *harnessTabs);

    void start();

signals:
    void startWanted();
    void announced(const QString &message);

private:
    Result<Json> parameters() const;
    void copyCommand();
    void listSplits();
    void showDefaults();
    void refresh();

    OpenTarget &m_openTarget;
    PolicyChoice &m_policy;
    TaskModel &m_tasks;
    EvalModel &m_eval;
    QAction *m_cancel;
    QLabel *m_splitTitle;
    /// Each item holds the number of its split's tasks. The last one is for seeds, and holds nothing.
    QComboBox *m_splits;
    ParameterFields *m_numbers;
    ResetFields *m_reset;
    QCheckBox *m_reuses;
    QPushButton *m_startButton;
    QPushButton *m_cancelButton;
    LatestOnly m_readingDefaults{this};
};

} // namespace es
