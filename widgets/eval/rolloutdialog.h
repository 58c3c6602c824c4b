#pragma once

#include "core/base/owned.h"
#include "core/eval/exportjob.h"
#include "core/studio/usercontext.h"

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
    RolloutDialog(UserContext &user, SharedRun run, QWidget *parent);

    void accept() override;

signals:
    void announced(const QString &message);

private:
    void start(ExportJob::Request request);
    void askToOverwrite();

    UserContext &m_user;
    const SharedRun m_run;
    QLineEdit *m_folder;
    QLineEdit *m_leastReward;
    QLineEdit *m_dataset;
    QCheckBox *m_private;
    Notice *m_notice;
    QPushButton *m_export = nullptr;
    Owned<ExportJob> m_job;
    TaskSlot m_readingToken{this};
};

} // namespace es
