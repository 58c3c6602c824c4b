#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

#include <QStackedWidget>

namespace es {

class DestinationPanel;
class SnippetView;
class StageList;

/// Shipping the open project to a Space, a registry or a local image.
class ShipMode : public QStackedWidget
{
    Q_OBJECT

public:
    ShipMode(Studio &studio, Commands &commands, QAction *newProject);

    /// Starts, or asks for what is missing. A project that has never gone to a Space starts only if
    /// `hasSeenPlan`.
    void ship(bool hasSeenPlan);

signals:
    void announced(const QString &message);
    void findingsWanted();
    /// The window calls ship() once it has asked about unsaved files.
    void startWanted();

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    QWidget *createChoicePanel();
    QWidget *createProgressPanel();
    void copyCommand();
    void playShipped();
    void openDeployDialog();
    void showProgress();
    QString checkSummary() const;
    void showOutcome();
    void showSuccess(const ShipJob &job);

    Studio &m_studio;
    OpenTarget &m_openTarget = m_studio.openTarget;
    ShipModel &m_shipping;
    QAction *m_cancel;
    QAction *m_copy;
    QAction *m_playShipped;
    QAction *m_openLink;
    QAction *m_copyCode;
    QAction *m_approve;
    QAction *m_showFindings;
    QAction *m_return;
    QAction *m_deploy;
    QPushButton *m_startButton;
    QPushButton *m_cancelButton;
    QPushButton *m_approveButton;
    DestinationPanel *m_destination;
    QLabel *m_summary;
    QLabel *m_progressHeading;
    StageList *m_stages;
    Notice *m_outcome;
    SnippetView *m_snippets;
    QLabel *m_logHint;
    QPlainTextEdit *m_log;
    bool m_awaitsFirstStart = false;
    /// The Cancel button had the focus when it was disabled.
    bool m_cancelLostFocus = false;
};

} // namespace es
