#pragma once

#include "core/base/delay.h"
#include "core/studio/studio.h"
#include "widgets/controls/commands.h"
#include "widgets/theme/themeswitch.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QStackedWidget>

namespace es {

class CheckMode;
class DebugCommands;
class EditMode;
class EvalMode;
class HomeMode;
class ModeRail;
class PlayMode;
class ProjectCommands;
class QuitGuard;
class StartGuard;
class ShipMode;
class StatusBar;
class TopBar;

/// The shell: a menu bar, a rail of modes, a top bar, a status bar and the command palette.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow(Studio &studio, ThemeSwitch &themes);

    /// Opens `target` or, if that is empty, whatever was open last time, in the mode that it was in.
    /// A project that is named here is trusted, unless `asksForTrust`.
    void start(const QString &target, bool asksForTrust = false);

protected:
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    enum Mode { Home, Play, Edit, Check, Evaluate, Ship };

    /// The name of each Mode in the settings, in enum order.
    static QStringList modeKeys();
    QAction *addMode(Mode mode, const QString &title, const QString &iconName);
    /// The manual's link for what is on screen.
    QString manualPage() const;
    void showMode(Mode mode);
    void focusMode();
    void catchFallingFocus();
    void refocus();
    void connectModes();
    void connectDebugging();
    void startShipping(bool hasSeenPlan);
    void compare(Mode from, const SharedEpisode &left, const SharedEpisode &right);
    void showPosition();
    void evaluate();
    void showFailedSave();
    void searchCommands();
    void runCommand(const Commands::Entry &entry);
    void refresh();
    void restoreLayout();
    void saveLayout();

    Studio &m_studio;
    OpenTarget &m_openTarget = m_studio.openTarget;
    Commands m_commands;
    QActionGroup *m_modeActions;
    ModeRail *m_rail;
    QStackedWidget *m_modes;
    StatusBar *m_status;
    ProjectCommands *m_project = nullptr;
    DebugCommands *m_debug = nullptr;
    TopBar *m_topBar = nullptr;
    HomeMode *m_home = nullptr;
    PlayMode *m_play = nullptr;
    EditMode *m_edit = nullptr;
    CheckMode *m_check = nullptr;
    EvalMode *m_eval = nullptr;
    ShipMode *m_ship = nullptr;
    QuitGuard *m_quitGuard = nullptr;
    StartGuard *m_startGuard = nullptr;
    QAction *m_startCheck = nullptr;
    QAction *m_disconnect = nullptr;
    Delay m_refocus{this, &MainWindow::refocus};
    /// The mode that opened the comparison, and that closing it returns to.
    Mode m_comparesFor = Play;
};

} // namespace es
