#pragma once

#include "core/studio/studio.h"

#include "runnotice.h"

#include "widgets/debug/debugcommands.h"

namespace es {

class ActionPanel;
class ValueTree;
class ViewDeck;

/// The live episode beside the editor: what the last save changed in it, its steps, and the next action.
class LivePanel : public QWidget
{
    Q_OBJECT

public:
    LivePanel(Studio &studio, const ProjectCommands &project, const DebugCommands &debug, Commands &commands,
              QWidget *mode);

    void takeFocus();

signals:
    void comparisonWanted(const es::SharedEpisode &left, const es::SharedEpisode &right);

protected:
    /// Builds most of the panel when it is first shown, so that it does not slow down play in other modes.
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void actionEvent(QActionEvent *event) override;

private:
    void build();
    void reset(bool keepsSeed);
    void refresh();
    void showView();
    void showProgress();
    void showReplay();

    Studio &m_studio;
    OpenTarget &m_openTarget = m_studio.openTarget;
    PlayModel &m_play;
    const ProjectCommands &m_project;
    const DebugCommands &m_debug;
    /// The commands of this panel's action form. The palette lists those of Play instead.
    Commands m_ownCommands;
    QAction *m_reset;
    QAction *m_resetWithNewSeed;
    QLabel *m_heading = nullptr;
    QLabel *m_goal = nullptr;
    RunNotice *m_status = nullptr;
    Notice *m_replay = nullptr;
    QPushButton *m_compare = nullptr;
    QPushButton *m_accept = nullptr;
    ActionPanel *m_actions = nullptr;
    ValueTree *m_observation = nullptr;
    QVBoxLayout *m_episodeColumn = nullptr;
    /// Null unless the panel is on screen and the episode has a picture or a transcript.
    ViewDeck *m_view = nullptr;
    QLabel *m_testStatus = nullptr;
    QTimer m_progress;
};

} // namespace es
