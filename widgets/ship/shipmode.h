#pragma once

#include "core/studio/shipsession.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

#include <QStackedWidget>

namespace es {

class DestinationPanel;
class PlanView;
class StageList;

/// Building, playing and pushing the open project's image.
class ShipMode : public QStackedWidget
{
    Q_OBJECT

public:
    ShipMode(Workspace &workspace, ShipSession &session, Commands &commands, QAction *newProject);

    /// Starts if the destination is known, and otherwise asks for it.
    void ship();

signals:
    void announced(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *createChoicePanel();
    QWidget *createProgressPanel();
    void copyCommand();
    void showProject();
    void showPlan();
    void showProgress();
    void showOutcome();

    Workspace &m_workspace;
    ShipSession &m_session;
    QAction *m_cancel;
    QAction *m_copy;
    QAction *m_playImage;
    QAction *m_return;
    QPushButton *m_returnButton;
    QPushButton *m_startButton;
    QPushButton *m_cancelButton;
    QPushButton *m_playImageButton;
    DestinationPanel *m_destination;
    QLabel *m_summary;
    StageList *m_stages;
    Notice *m_outcome;
    QLabel *m_logHint;
    QPlainTextEdit *m_log;
    PlanView *m_plan;
};

} // namespace es
