#pragma once

#include "core/studio/studio.h"
#include "widgets/shell/projectcommands.h"

#include <QStackedWidget>

class QLabel;
class QVBoxLayout;

namespace es {

class ActionPanel;
class ComparePage;
class HistoryPanel;
class Stage;

/// Playing the open target by hand, and looking at any episode.
class PlayMode : public QStackedWidget
{
    Q_OBJECT

public:
    /// `goHome` is the shell's command, which Play offers as a next step.
    PlayMode(Studio &studio, Commands &commands, QAction *goHome, const ProjectCommands &project,
             QAction *debugStep);

    /// Shows the saved episodes. This works even if no target is open.
    void showEpisodes();
    void compare(const SharedEpisode &left, const SharedEpisode &right);
    /// Whether a command with this home belongs here. If so, its page comes to the front.
    bool reveal(const QWidget *home);

signals:
    void announced(const QString &message);
    void comparisonClosed();
    void placeChosen(const QString &path, int line);

protected:
    bool event(QEvent *event) override;

private:
    QWidget *createControls(QWidget *episode, QWidget *policy);
    /// With tasks, their list takes the left column, and the action gets the width of the stage.
    QWidget *createMiddle();
    /// With tasks, the transcript has the steps, and needs the height.
    void foldHistoryForTasks(QWidget *history, QAction *branch);
    void offerAgentsEpisode();
    void fillAction(const std::optional<Json> &fields, bool steps);
    /// Focuses the control in which the next action is entered.
    void focusAction();
    /// Whether the layout is that of a text task, with a wide action and the history folded.
    bool isLedByTasks() const;

    Studio &m_studio;
    Commands &m_commands;
    /// The home of Play's commands, so that their shortcuts are inactive during a comparison.
    QWidget *m_page;
    ActionPanel *m_actions = nullptr;
    /// Holds the action's heading and form.
    QWidget *m_actionPart = nullptr;
    QLabel *m_actionHeading = nullptr;
    QVBoxLayout *m_formsColumn = nullptr;
    QVBoxLayout *m_controlsColumn = nullptr;
    Stage *m_stage = nullptr;
    HistoryPanel *m_history = nullptr;
    ComparePage *m_compare = nullptr;
};

} // namespace es
