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
    QWidget *createChoicePanel(QAction *start);
    QWidget *createResultPanel(QAction *trust);
    void refresh();
    void showVerdict();
    QString levelAdvice() const;

    OpenTarget &m_openTarget;
    CheckModel &m_check;
    QAction *m_cancel;
    QAction *m_copy;
    QTabBar *m_levels;
    QLabel *m_levelAdvice;
    QLineEdit *m_seed;
    QPushButton *m_startButton = nullptr;
    QPushButton *m_cancelButton = nullptr;
    QPushButton *m_trustButton = nullptr;
    QLabel *m_waysHeading;
    QLabel *m_ways;
    Notice *m_verdict;
    CheckList *m_list;
    FindingView *m_finding;
};

} // namespace es
