#pragma once

#include "core/eval/exportjob.h"
#include "core/studio/workspace.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QPushButton;

namespace es {

class Notice;

/// Exports a run as rollouts, and stays open until that is done. Closing it cancels.
class RolloutDialog : public QDialog
{
    Q_OBJECT

public:
    RolloutDialog(Workspace &workspace, SharedRun run, QWidget *parent);

    void accept() override;

signals:
    void announced(const QString &message);

private:
    void start(ExportJob::Request request);
    void askToOverwrite(const QString &question, ExportJob::Request request);

    Workspace &m_workspace;
    const SharedRun m_run;
    QLineEdit *m_folder;
    QLineEdit *m_leastReward;
    QLineEdit *m_dataset;
    QCheckBox *m_private;
    Notice *m_notice;
    QPushButton *m_export = nullptr;
    Owned<ExportJob> m_job;
};

} // namespace es
