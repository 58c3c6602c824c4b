#include "mainwindow.h"

#include "codecommands.h"
#include "menubar.h"
#include "moderail.h"
#include "programcommands.h"
#include "quitguard.h"
#include "startguard.h"
#include "statusbar.h"
#include "topbar.h"

#include "core/base/text.h"
#include "widgets/check/checkmode.h"
#include "widgets/check/findingview.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/picker.h"
#include "widgets/edit/editmode.h"
#include "widgets/edit/editorarea.h"
#include "widgets/eval/evalmode.h"
#include "widgets/home/homemode.h"
#include "widgets/play/playmode.h"
#include "widgets/ship/shipmode.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMimeData>
#include <QScreen>

namespace es {

MainWindow::MainWindow(Studio &studio, ThemeSwitch &themes)
    : m_studio(studio),
      m_modeActions(new QActionGroup(this)),
      m_rail(new ModeRail),
      m_modes(new QStackedWidget),
      m_status(new StatusBar(studio))
{
    QAction *goHome = addMode(Home, tr("Home"), "house-door");
    addMode(Play, tr("Play"), "play");
    addMode(Edit, tr("Edit"), "code-slash");
    addMode(Check, tr("Check"), "check2");
    addMode(Evaluate, tr("Evaluate"), "bar-chart");
    addMode(Ship, tr("Ship"), "box-arrow-up");
    m_startCheck = m_commands.add(this, CommandGroup::Start, tr("Check the environment"), Qt::Key_F7, [this] {
        showMode(Check);
        if (!m_studio.check.isBusy())
            m_startGuard->run(tr("Check"), [this] { m_studio.check.start(); });
    });
    m_commands.add(this, CommandGroup::Start, tr("Evaluate the policy or model"), Qt::Key_F9, [this] {
        showMode(Evaluate);
        evaluate();
    });
    QAction *ship = m_commands.add(this, CommandGroup::Start, tr("Ship the project"),
                                   QKeySequence("Ctrl+Shift+S"), [this] {
                                       const bool hasSeenPlan = m_modes->currentIndex() == Ship;
                                       showMode(Ship);
                                       startShipping(hasSeenPlan);
                                   });
    auto *code = new CodeCommands(studio, m_commands, this);
    connect(code, &CodeCommands::announced, m_status, &StatusBar::announce);
    m_project = new ProjectCommands(studio, m_commands, this);
    m_debug = new DebugCommands(studio, m_commands, this);
    m_disconnect = m_commands.add(this, CommandGroup::Playing, tr("Disconnect from the server"), {},
                                  [this] { m_studio.play.hangUp(); });
    QAction *showEpisodes = m_commands.add(this, CommandGroup::Saved, tr("Search the saved episodes"),
                                           QKeySequence("Ctrl+Shift+E"), [this] {
                                               showMode(Play);
                                               m_play->showEpisodes();
                                           });

    m_home = new HomeMode(studio, m_commands, this, showEpisodes);
    m_modes->addWidget(m_home);
    m_play = new PlayMode(studio, m_commands, goHome, *m_project, m_debug->debugShownStep());
    m_modes->addWidget(m_play);
    m_edit = new EditMode(studio, *m_project, *m_debug, m_commands, m_home->newProjectAction(),
                          m_home->openProjectAction());
    m_modes->addWidget(m_edit);
    m_check =
        new CheckMode(studio.check, studio.opener, m_commands, m_startCheck, goHome, m_project->trust());
    m_modes->addWidget(m_check);
    m_eval = new EvalMode(studio, m_commands);
    m_modes->addWidget(m_eval);
    m_ship = new ShipMode(studio, m_commands, m_home->newProjectAction());
    m_modes->addWidget(m_ship);
    m_quitGuard = new QuitGuard(*this, studio);
    m_startGuard = new StartGuard(*this, studio.documents);

    QAction *palette = m_commands.add(this, CommandGroup::Help, tr("Search commands"), QKeySequence("Ctrl+K"),
                                      [this] { searchCommands(); });
    addProgramCommands(this, m_commands, studio, themes, [this] { return manualPage(); });
    auto *menus = new MenuBar(m_commands);
    setMenuBar(menus);
    connect(menus, &MenuBar::chosen, this, &MainWindow::runCommand);
    setAcceptDrops(true);
    m_topBar =
        new TopBar(studio.opener, {code->actions(),
                                   palette,
                                   ship,
                                   {m_home->newProjectAction(), m_home->openProjectAction(),
                                    m_project->reload(), m_project->runSettings(), m_project->saveAsTest(),
                                    m_project->useAsSolution(), m_disconnect}});

    auto *column = new QVBoxLayout;
    ui::add(column, {m_topBar, ui::growing(m_modes), m_status});
    QHBoxLayout *layout = ui::row({m_rail});
    layout->setSpacing(0);
    layout->addLayout(column, 1);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(layout);
    ui::orderTabs(centralWidget());

    connectModes();
    connectDebugging();
    catchFallingFocus();
    restoreLayout();
    showMode(Home);
    refresh();
}

void MainWindow::connectModes()
{
    connect(m_home, &HomeMode::attentionNeeded, this, [this] { showMode(Home); });
    connect(m_play, &PlayMode::announced, m_status, &StatusBar::announce);
    connect(m_edit, &EditMode::announced, m_status, &StatusBar::announce);
    connect(m_ship, &ShipMode::announced, m_status, &StatusBar::announce);
    connect(m_project, &ProjectCommands::announced, m_status, &StatusBar::announce);
    connect(m_project, &ProjectCommands::imageWanted, this, [this] {
        showMode(Ship);
        m_startGuard->run(tr("Build"), [this] { m_studio.ship.buildForPlay(); });
    });
    connect(&m_studio.ship, &ShipModel::imageBuilt, this,
            [this](const QString &image) { m_studio.opener.open("docker:" + image); });
    connect(m_project, &ProjectCommands::problemWanted, this, [this] {
        showMode(Edit);
        m_edit->showLatestError();
    });
    connect(m_edit, &EditMode::comparisonWanted, this, std::bind_front(&MainWindow::compare, this, Edit));
    connect(m_play, &PlayMode::comparisonClosed, this, [this] { showMode(m_comparesFor); });
    connect(m_check, &CheckMode::announced, m_status, &StatusBar::announce);
    connect(m_check->findingView(), &FindingView::comparisonWanted, this,
            std::bind_front(&MainWindow::compare, this, Check));
    const auto showPlace = [this](const QString &path, int line) {
        showMode(Edit);
        m_edit->open(path, line, 0);
    };
    connect(m_check->findingView(), &FindingView::placeChosen, this, showPlace);
    connect(m_play, &PlayMode::placeChosen, this, showPlace);
    connect(m_eval, &EvalMode::announced, m_status, &StatusBar::announce);
    connect(&m_openTarget, &OpenTarget::closing, this, [this] { ui::withdrawQuestions(*this); });
    connect(m_eval, &EvalMode::startWanted, this, &MainWindow::evaluate);
    connect(m_eval, &EvalMode::comparisonWanted, this, std::bind_front(&MainWindow::compare, this, Evaluate));
    connect(m_eval, &EvalMode::editWanted, this, [this](const QString &path) {
        showMode(Edit);
        m_edit->open(path, 1, 1);
    });
    connect(m_ship, &ShipMode::findingsWanted, this, [this] { showMode(Check); });
    connect(m_ship, &ShipMode::startWanted, this, [this] { startShipping(true); });
    connect(m_quitGuard, &QuitGuard::editorWanted, this, &MainWindow::showFailedSave);
    connect(m_startGuard, &StartGuard::editorWanted, this, &MainWindow::showFailedSave);
    connect(m_startGuard, &StartGuard::announced, m_status, &StatusBar::announce);
    connect(m_edit->editors(), &EditorArea::moved, this, &MainWindow::showPosition);

    // Edit opens first if the project is untrusted or broken, or has unsaved changes.
    connect(&m_openTarget, &OpenTarget::opened, this, [this] {
        const bool needsEditor = m_openTarget.status() == OpenTarget::Status::Untrusted
                                 || m_openTarget.problems().lastError()
                                 || !m_studio.documents.unsavedTexts().isEmpty();
        showMode(needsEditor ? Edit : Play);
    });
    connect(&m_studio.opener, &Opener::created, this, [this] { showMode(Edit); });
    connect(&m_studio.opener, &Opener::episodeOpened, this, [this] { showMode(Play); });
    connect(&m_studio.opener, &Opener::branchFailed, this, [this] { showMode(Play); });
    ui::connectEach(&m_openTarget, this, &MainWindow::refresh, &OpenTarget::statusChanged,
                    &OpenTarget::projectChanged, &OpenTarget::urlChanged);
    connect(&m_studio.play, &PlayModel::statusChanged, this, &MainWindow::refresh);
}

void MainWindow::connectDebugging()
{
    connect(m_debug, &DebugCommands::startWanted, m_startGuard,
            [this](const std::function<void()> &start) { m_startGuard->run(tr("The debugger"), start); });
    connect(m_edit->editors(), &EditorArea::startWanted, m_startGuard, &StartGuard::run);
    connect(m_check->findingView(), &FindingView::debuggingWanted, this,
            [this](const SharedEpisode &episode, bool hasRaised) {
                m_debug->debug({episode, episode->stepCount(), {}, hasRaised});
            });
    connect(&m_studio.debug, &DebugModel::changed, this, [this, last = DebugModel::State::Idle]() mutable {
        const DebugModel::State state = m_studio.debug.state();
        const bool needsUser = state == DebugModel::State::Paused || state == DebugModel::State::Failed;
        if (const DebugModel::State before = std::exchange(last, state);
            before != state && (before == DebugModel::State::Idle || needsUser))
            showMode(Edit);
    });
}

void MainWindow::start(const QString &target, bool asksForTrust)
{
    if (!target.isEmpty())
        return asksForTrust ? m_studio.opener.open(target) : m_studio.opener.openTrusted(target);
    m_studio.opener.reopenLast();
    if (const qsizetype mode = modeKeys().indexOf(m_studio.user.settings.value("mode").toString());
        m_openTarget.target() && mode >= 0 && m_modes->currentIndex() != Edit)
        showMode(static_cast<Mode>(mode));
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    saveLayout();
    event->setAccepted(m_quitGuard->allowsClosing());
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    // As a copy, or a file manager would delete what it takes to have been moved.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(urls.size() == 1 && urls.first().isLocalFile());
}

void MainWindow::dropEvent(QDropEvent *event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    m_studio.opener.open(event->mimeData()->urls().value(0).toLocalFile());
}

QStringList MainWindow::modeKeys()
{
    return {"home", "play", "edit", "check", "evaluate", "ship"};
}

QAction *MainWindow::addMode(Mode mode, const QString &title, const QString &iconName)
{
    const QKeySequence shortcut(compose("Ctrl+%1", mode + 1));
    QAction *action = m_commands.add(this, CommandGroup::Modes, tr("Go to %1").arg(title), shortcut,
                                     [this, mode] { showMode(mode); });
    action->setCheckable(true);
    m_modeActions->addAction(action);
    m_rail->addMode(action, title, iconName);
    return action;
}

QString MainWindow::manualPage() const
{
    const std::vector<View> &views = m_studio.timeline.views();
    switch (m_modes->currentIndex()) {
    case Play:
        return !views.empty() && views.front().kind == viewkind::map ? "maps.md"
               : m_studio.tasks.leadsPlay()                          ? "tasks.md"
                                                                     : "playing.md";
    case Edit:
        return m_studio.debug.state() == DebugModel::State::Idle ? "editing.md" : "debugging.md";
    case Check:
        return m_studio.check.isAudit() ? "audit.md" : "check.md";
    case Evaluate:
        return "evaluating.md";
    case Ship:
        return "shipping.md";
    default:
        return "desktop.md";
    }
}

void MainWindow::showMode(Mode mode)
{
    m_comparesFor = Play;
    m_modes->setCurrentIndex(mode);
    showPosition();
    m_modeActions->actions().at(mode)->setChecked(true);
    m_topBar->setOffersShip(mode != Ship);
    focusMode();
}

void MainWindow::focusMode()
{
    QWidget *mode = m_modes->currentWidget();
    const auto isUsable = [mode](const QWidget *widget) {
        return widget && mode->isAncestorOf(widget) && widget->isVisible() && widget->isEnabled();
    };
    // Play's keys work while nothing has the keyboard, and a field would take the arrows from them.
    if (mode == m_play && !focusWidget())
        return;
    if (mode == m_edit && !isUsable(focusWidget()))
        m_edit->editors()->takeFocus();
    if (isUsable(focusWidget()))
        return;
    const QWidgetList stops = QWidgetList{mode->focusWidget()} + ui::tabStopsOf(mode);
    if (const auto first = std::ranges::find_if(stops, isUsable); first != stops.end())
        (*first)->setFocus();
}

/// Keeps the focus in the mode. When a focused control is hidden or disabled, Qt passes the focus to the next
/// control, which may be on the rail, or drops it.
void MainWindow::catchFallingFocus()
{
    // The timer is the context, since it goes before the modes do.
    connect(qApp, &QApplication::focusChanged, &m_refocus, [this](const QWidget *old) {
        if (old && m_modes->isAncestorOf(old) && (!old->isVisible() || !old->isEnabled()))
            m_refocus.start();
    });
}

void MainWindow::refocus()
{
    const QWidget *focused = focusWidget();
    if (!QApplication::activePopupWidget()
        && (!focused || m_rail->isAncestorOf(focused) || m_topBar->isAncestorOf(focused)))
        focusMode();
}

void MainWindow::startShipping(bool hasSeenPlan)
{
    if (m_openTarget.project() && !m_studio.ship.isBusy())
        m_startGuard->run(tr("Ship"), [this, hasSeenPlan] { m_ship->ship(hasSeenPlan); });
}

void MainWindow::compare(Mode from, const SharedEpisode &left, const SharedEpisode &right)
{
    showMode(Play);
    m_play->compare(left, right);
    m_comparesFor = from;
}

void MainWindow::showPosition()
{
    m_status->setPosition(m_modes->currentIndex() == Edit ? m_edit->editors()->position() : QString());
}

void MainWindow::evaluate()
{
    if (!m_eval->isBusy())
        m_startGuard->run(tr("Evaluate"), [this] { m_eval->start(); });
}

void MainWindow::showFailedSave()
{
    showMode(Edit);
    if (FilePage *page = m_edit->editors()->current()) {
        page->focusRemedies();
        m_status->announce(tr("%1 has not been saved").arg(EditorArea::listed({page->file().path()})));
    }
}

void MainWindow::searchCommands()
{
    std::vector<Picker::Item> items;
    for (const Commands::Entry &entry : m_commands.entries()) {
        if (entry.action->isEnabled())
            items.push_back({entry.action->text(),
                             entry.action->shortcut().toString(QKeySequence::NativeText),
                             [this, entry] { runCommand(entry); }});
    }
    for (const QString &target : m_studio.user.settings.recentTargets()) {
        items.push_back({tr("Reopen %1").arg(target.startsWith('/') ? target.section('/', -1) : target),
                         tr("Recent"), [this, target] { m_studio.opener.open(target); }});
    }
    Picker::popUp(
        this,
        {tr("Command"), tr("Commands"), tr("Type a command"), tr("No command matches. Try fewer letters.")},
        std::bind_front(Picker::matching, std::move(items)));
}

void MainWindow::runCommand(const Commands::Entry &entry)
{
    if (const int mode = m_play->reveal(entry.home)   ? Play
                         : m_edit->isHome(entry.home) ? Edit
                         : m_eval->reveal(entry.home) ? Evaluate
                                                      : m_modes->indexOf(entry.home);
        mode >= 0)
        showMode(static_cast<Mode>(mode));
    entry.action->trigger();
}

void MainWindow::refresh()
{
    const bool isOpen = m_openTarget.target().has_value();
    const QString title = isOpen ? m_openTarget.title() : m_studio.timeline.episode()->header().title;
    setWindowTitle(title.isEmpty() ? "EnvStudio" : compose("%1 – EnvStudio", title));
    m_startCheck->setEnabled(isOpen);
    m_disconnect->setEnabled(m_openTarget.status() == OpenTarget::Status::Running
                             && m_openTarget.target()->isRemote());
}

void MainWindow::restoreLayout()
{
    const Settings &settings = m_studio.user.settings;
    if (!restoreGeometry(settings.value("layout/window").toByteArray())) {
        const QSize available = screen()->availableSize();
        resize(QSize(theme::windowWidth, theme::windowHeight).boundedTo(available));
        // Only the window manager knows how much its frame needs.
        if (available.height() < theme::windowHeight + theme::topBarHeight
            || available.width() < theme::windowWidth)
            setWindowState(Qt::WindowMaximized);
    }
    for (QSplitter *splitter : m_modes->findChildren<QSplitter *>(QRegularExpression(".")))
        splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
}

void MainWindow::saveLayout()
{
    Settings &settings = m_studio.user.settings;
    settings.setValue("mode", modeKeys().at(m_modes->currentIndex()));
    settings.setValue("layout/window", saveGeometry());
    for (const QSplitter *splitter : m_modes->findChildren<QSplitter *>(QRegularExpression(".")))
        settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
}

} // namespace es
