#pragma once

#include "core/studio/workspace.h"
#include "widgets/controls/commands.h"

#include <QStackedWidget>

namespace es {

class ActionPanel;
class Stage;
class ValueTree;

/// Playing the workspace's target by hand.
class PlayMode : public QStackedWidget
{
    Q_OBJECT

public:
    /// `goHome` and `reload` are the shell's commands, which Play offers as ways on.
    PlayMode(Workspace &workspace, Commands &commands, QAction *goHome, QAction *reload);

protected:
    bool event(QEvent *event) override;

private:
    QWidget *createValuePanel();
    QWidget *createHistoryPanel(Commands &commands);
    void showValues();
    /// Puts the keyboard where the next action is made.
    void focusAction();

    PlaySession &m_session;
    ActionPanel *m_actions = nullptr;
    Stage *m_stage = nullptr;
    ValueTree *m_observation;
    ValueTree *m_state;
};

} // namespace es
