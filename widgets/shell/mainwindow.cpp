#include "mainwindow.h"

#include "commandpalette.h"
#include "moderail.h"
#include "topbar.h"

#include "core/base/text.h"
#include "core/studio/clientcode.h"
#include "widgets/home/homemode.h"
#include "widgets/play/playmode.h"
#include "widgets/ship/shipmode.h"

#include <QClipboard>
#include <QCloseEvent>
#include <QDesktopServices>
#include <QGuiApplication>
#include <QMessageBox>
#include <QScreen>

namespace es {

MainWindow::MainWindow(Workspace &workspace, ShipSession &shipping, ThemeSwitch &themes)
    : m_workspace(workspace),
      m_shipping(shipping),
      m_modeActions(new QActionGroup(this)),
      m_rail(new ModeRail),
      m_modes(new QStackedWidget),
      m_palette(new CommandPalette(m_commands, this)),
      m_saved(ui::label(tr("Episode saved"), ui::Tone::Quiet, theme::Font::Small)),
      m_clients(ui::label({}, ui::Tone::Quiet, theme::Font::Small)),
      m_engine(ui::label({}, ui::Tone::Quiet, theme::Font::Small)),
      m_announcement(ui::label({}, ui::Tone::Normal, theme::Font::Small))
{
    QAction *goHome = addMode(Home, tr("Home"), "house-door");
    addMode(Play, tr("Play"), "play");
    addMode(Ship, tr("Ship"), "box-arrow-up");
    QAction *ship = m_commands.add(this, tr("Ship the project"), QKeySequence("Ctrl+Shift+S"), [this] {
        showMode(Ship);
        m_ship->ship();
    });
    m_copyCode = m_commands.add(this, tr("Copy client code"), QKeySequence("Ctrl+Shift+C"),
                                [this] { copyClientCode(); });
    m_reload =
        m_commands.add(this, tr("Reload the environment"), Qt::Key_F5, [this] { m_workspace.reload(); });
    m_disconnect =
        m_commands.add(this, tr("Disconnect from the server"), {}, [this] { m_workspace.play().hangUp(); });
    m_editLevel =
        m_commands.add(this, tr("Edit the level in another program"), QKeySequence("Ctrl+E"), [this] {
            const QString level = m_workspace.project()->levelPath;
            const bool opened = QDesktopServices::openUrl(QUrl::fromLocalFile(level));
            announce((opened ? tr("Each save of %1 reloads it here")
                             : tr("No editor was found. Open %1 yourself; each save reloads it here"))
                         .arg(level));
        });

    QAction *showEpisodes =
        m_commands.add(this, tr("Search the saved episodes"), QKeySequence("Ctrl+Shift+E"), [this] {
            showMode(Play);
            m_play->showEpisodes();
        });

    m_home = new HomeMode(workspace, m_commands, this, showEpisodes);
    m_modes->addWidget(m_home);
    m_play = new PlayMode(workspace, m_commands, goHome, m_reload);
    m_modes->addWidget(m_play);
    m_ship = new ShipMode(workspace, shipping, m_commands, m_home->newProjectAction());
    m_modes->addWidget(m_ship);

    addThemeCommands(themes);
    QAction *palette =
        m_commands.add(this, tr("Search commands"), QKeySequence("Ctrl+K"), [this] { m_palette->popUp(); });
    m_commands.add(this, tr("Quit"), QKeySequence("Ctrl+Q"), [this] { close(); });
    m_topBar = new TopBar(
        workspace, {m_copyCode,
                    m_editLevel,
                    palette,
                    ship,
                    {m_home->newProjectAction(), m_home->openProjectAction(), m_reload, m_disconnect}});

    auto *column = new QVBoxLayout;
    column->addWidget(m_topBar);
    column->addWidget(m_modes, 1);
    column->addWidget(createStatusBar());
    QHBoxLayout *layout = ui::row({m_rail});
    layout->setSpacing(0);
    layout->addLayout(column, 1);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(layout);
    ui::orderTabs(centralWidget());

    connect(m_home, &HomeMode::attentionNeeded, this, [this] { showMode(Home); });
    connect(m_ship, &ShipMode::announced, this, &MainWindow::announce);
    connect(m_palette, &CommandPalette::chosen, this, &MainWindow::runCommand);
    connect(m_play, &PlayMode::announced, this, &MainWindow::announce);
    for (const auto opened : {&Workspace::opened, &Workspace::episodeOpened})
        connect(&workspace, opened, this, [this] { showMode(Play); });
    connect(&workspace, &Workspace::branchFailed, this, [this] { showMode(Play); });
    connect(&workspace, &Workspace::reloaded, this, [this] { announce(tr("Reloaded")); });
    connect(&workspace, &Workspace::changed, this, &MainWindow::refresh);
    connect(&shipping, &ShipSession::changed, this, &MainWindow::refresh);
    restoreLayout();
    showMode(Home);
    refresh();
}

void MainWindow::start(const QString &target)
{
    if (!target.isEmpty())
        return m_workspace.open(target);
    m_workspace.reopenLast();
    if (const qsizetype mode = modeKeys().indexOf(m_workspace.settings().value("mode").toString());
        m_workspace.target() && mode >= 0)
        showMode(static_cast<Mode>(mode));
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    saveLayout();
    if (!m_shipping.isBusy())
        return;
    event->ignore();
    askToStopShipping();
}

QStringList MainWindow::modeKeys()
{
    return {"home", "play", "ship"};
}

QAction *MainWindow::addMode(Mode mode, const QString &title, const QString &iconName)
{
    const QKeySequence shortcut(compose("Ctrl+%1", mode + 1));
    QAction *action =
        m_commands.add(this, tr("Go to %1").arg(title), shortcut, [this, mode] { showMode(mode); });
    action->setCheckable(true);
    m_modeActions->addAction(action);
    m_rail->addMode(action, title, iconName);
    return action;
}

void MainWindow::addThemeCommands(ThemeSwitch &themes)
{
    m_commands.add(this, tr("Theme: dark"), {}, [&themes] { themes.choose(theme::Scheme::Dark); });
    m_commands.add(this, tr("Theme: light"), {}, [&themes] { themes.choose(theme::Scheme::Light); });
    m_commands.add(this, tr("Theme: follow the system"), {}, [&themes] { themes.choose(std::nullopt); });
}

QWidget *MainWindow::createStatusBar()
{
    m_saved->setAccessibleName(tr("Saved"));
    m_clients->setAccessibleName(tr("Clients"));
    m_announcement->setAccessibleName(tr("Announcement"));
    m_announcement->setMinimumWidth(1);
    m_announcementTime.setSingleShot(true);
    m_announcementTime.callOnTimeout(m_announcement, &QLabel::clear);

    auto *bar = new QWidget;
    ui::setSurface(bar, "status");
    QHBoxLayout *layout = ui::row({m_saved, m_clients, m_engine, m_announcement});
    layout->setContentsMargins(theme::margin, theme::unit + 1, theme::margin, theme::unit);
    layout->setSpacing(theme::sectionGap);
    layout->setStretchFactor(m_announcement, 1);
    bar->setLayout(layout);
    return bar;
}

void MainWindow::showMode(Mode mode)
{
    m_modes->setCurrentIndex(mode);
    m_modeActions->actions().at(mode)->setChecked(true);
    m_topBar->setShipIsPrimary(mode != Home);
}

void MainWindow::runCommand(const Commands::Entry &entry)
{
    if (const int mode = m_play->reveal(entry.home) ? Play : m_modes->indexOf(entry.home); mode >= 0)
        showMode(static_cast<Mode>(mode));
    entry.action->trigger();
}

void MainWindow::copyClientCode()
{
    QGuiApplication::clipboard()->setText(pythonClientCode(m_workspace.url(), m_workspace.play()));
    const QString copied = tr("Copied a Python client for %1").arg(m_workspace.url().toString());
    announce(m_disconnect->isEnabled()
                 ? tr("%1. If that server allows only one session, run Disconnect first.").arg(copied)
                 : copied);
}

void MainWindow::announce(const QString &message)
{
    m_announcement->setText(message);
    m_announcementTime.start(std::chrono::seconds(8));
}

void MainWindow::refresh()
{
    const bool isOpen = m_workspace.target().has_value();
    const QString title = isOpen ? m_workspace.title() : m_workspace.timeline().episode()->header().title;
    setWindowTitle(title.isEmpty() ? "EnvStudio" : compose("%1 – EnvStudio", title));
    const Episode &live = *m_workspace.play().episode();
    m_saved->setVisible(EpisodeLibrary::isKept(live.path()) && !live.savingProblem());
    m_saved->setToolTip(ui::plainToolTip(live.path()));
    m_reload->setEnabled(isOpen);
    m_editLevel->setEnabled(m_workspace.project().has_value());
    m_copyCode->setEnabled(!m_workspace.url().isEmpty() && !m_workspace.play().episode()->isEmpty());
    m_disconnect->setEnabled(m_workspace.status() == Workspace::Status::Running
                             && m_workspace.target()->isRemote());
    if (m_workspace.problem() && m_announcement->text() == tr("Reloaded"))
        m_announcement->clear();

    const std::optional<int> clients = m_workspace.clientCount();
    m_clients->setText(tr("%1 connected").arg(counted(clients.value_or(0), "client")));
    m_clients->setVisible(clients.has_value());
    const auto &engine = m_shipping.engine();
    m_engine->setText(m_shipping.isBusy() ? tr("Shipping…")
                      : engine && *engine ? tr("Docker ready")
                                          : tr("Docker unavailable"));
    m_engine->setVisible(engine || m_shipping.isBusy());
}

void MainWindow::askToStopShipping()
{
    auto *question = new QMessageBox(QMessageBox::NoIcon, tr("Quit EnvStudio"),
                                     tr("An image is still being shipped. Stop that and quit?"),
                                     QMessageBox::NoButton, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    const QPushButton *stop = question->addButton(tr("Stop and quit"), QMessageBox::DestructiveRole);
    question->setDefaultButton(question->addButton(tr("Keep shipping"), QMessageBox::RejectRole));
    connect(stop, &QPushButton::clicked, this, [this] {
        if (m_shipping.isBusy())
            connect(m_shipping.job(), &Job::ended, this, &QWidget::close, Qt::QueuedConnection);
        else
            QTimer::singleShot(0, this, &QWidget::close);
        m_shipping.cancel();
    });
    question->open();
}

void MainWindow::restoreLayout()
{
    const Settings &settings = m_workspace.settings();
    if (!restoreGeometry(settings.value("layout/window").toByteArray())) {
        const QSize available = screen()->availableSize();
        resize(QSize(theme::windowWidth, theme::windowHeight).boundedTo(available));
        // Only the window manager knows how much its frame needs.
        if (available.height() < theme::windowHeight + theme::topBarHeight
            || available.width() < theme::windowWidth)
            setWindowState(Qt::WindowMaximized);
    }
    for (QSplitter *splitter : m_modes->findChildren<QSplitter *>())
        splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
}

void MainWindow::saveLayout()
{
    Settings &settings = m_workspace.settings();
    settings.setValue("mode", modeKeys().at(m_modes->currentIndex()));
    settings.setValue("layout/window", saveGeometry());
    for (const QSplitter *splitter : m_modes->findChildren<QSplitter *>())
        settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
}

} // namespace es
