#pragma once

#include "core/studio/check/checkmodel.h"
#include "core/studio/target/opener.h"
#include "core/studio/target/opentarget.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

#include <QStackedWidget>

namespace es {

class CheckList;
class FindingView;

/// What is wrong with the open environment, and what to do about it.
class CheckMode : public QStackedWidget
{
    Q_OBJECT

public:
    /// `start` is the window's command, which also works in other modes.
    CheckMode(CheckModel &check, Opener &opener, Commands &commands, QAction *start, QAction *goHome,
              QAction *trust);

    FindingView *findingView() const { return m_finding; }

signals:
    void announced(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *createListPanel(QAction *start, QAction *trust);
    void exportReport();
    void refresh();
    void showVerdict();
    QString stepsAdvice() const;
    QString levelAdvice() const;

    OpenTarget &m_openTarget;
    CheckModel &m_check;
    QAction *m_cancel;
    QAction *m_copy;
    QAction *m_export;
    QAction *m_allowProbes;
    QAction *m_refuseProbes;
    QComboBox *m_levels;
    QLineEdit *m_seed;
    QPushButton *m_startButton = nullptr;
    QPushButton *m_cancelButton = nullptr;
    QPushButton *m_trustButton = nullptr;
    Notice *m_verdict;
    CheckList *m_list;
    FindingView *m_finding;
};

} // namespace es
