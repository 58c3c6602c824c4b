#include "homemode.h"

#include "builtincard.h"
#include "doctorpanel.h"
#include "newprojectdialog.h"

#include "widgets/controls/dialogs.h"
#include "widgets/controls/followzoom.h"
#include "widgets/controls/twolinerows.h"
#include "widgets/hub/signindialog.h"
#include "widgets/hub/spacepanel.h"

#include <QFileInfo>
#include <QHeaderView>

namespace es {

HomeMode::HomeMode(Studio &studio, Commands &commands, QWidget *window, QAction *showEpisodes)
    : m_studio(studio),
      m_new(commands.add(window, CommandGroup::Open, tr("New project…"), QKeySequence::New,
                         [this, window] { (new NewProjectDialog(m_studio.opener, window))->open(); })),
      m_open(commands.add(window, CommandGroup::Open, tr("Open a project…"), QKeySequence::Open,
                          [this, window] {
                              const QString start = m_studio.user.settings.projectsFolder();
                              ui::chooseFolder(
                                  window, tr("Open a project"), start,
                                  [this](const QString &folder) { m_studio.opener.open(folder); });
                          })),
      m_clone(
          commands.add(window, CommandGroup::Open, tr("Open a Git URL…"), {}, [this] { askForGitUrl(); })),
      m_openEpisode(commands.add(
          window, CommandGroup::Open, tr("Open an episode file…"), QKeySequence("Ctrl+Shift+O"),
          [this, window] {
              ui::chooseFileToRead(window, tr("Open an episode"), tr("Episodes (*.jsonl);;All files (*)"), {},
                                   [this](const QString &path) { m_studio.opener.openEpisode(path); });
          })),
      m_connect(new ConnectPanel(studio.opener)),
      m_notice(new Notice(tr("Open problem"))),
      m_pending(new Notice(tr("Opening"))),
      m_recent(new QTreeWidget),
      m_noRecent(ui::paragraph(tr("Projects and servers that you open are listed here.")))
{
    commands.add(window, CommandGroup::Open, tr("Connect to a URL"), QKeySequence("Ctrl+L"), [this] {
        emit attentionNeeded();
        m_connect->focusAddress();
    });
    setLayout(ui::row({ui::threeColumns(
        "homeColumns", createStartPanel(showEpisodes), createGallery(commands, window),
        createRecentPanel(createDoctorPanel(commands, window)), theme::sidePanelWidth - theme::sectionGap)}));
    connect(&studio.openTarget, &OpenTarget::opened, m_notice, &QWidget::hide);
    connect(&studio.opener, &Opener::episodeOpened, m_notice, &QWidget::hide);
    connect(&studio.opener, &Opener::pendingChanged, this, &HomeMode::showPending);
    connect(&studio.opener, &Opener::openFailed, this, [this](const Error &error) {
        m_notice->display(error);
        emit attentionNeeded();
        if (error.code == ErrorCode::PermissionDenied && !m_studio.opener.lastAttempt().startsWith("hub:"))
            m_connect->focusCredentials();
    });
    connect(&studio.opener, &Opener::choiceNeeded, this, &HomeMode::askWhichProject);
    connect(m_pending->addButton(ui::button(tr("Cancel"), tr("Stop waiting"))), &QPushButton::clicked,
            &studio.opener, &Opener::cancelPending);
    connect(&studio.user.settings, &Settings::writingFailed, this,
            [this](const Error &error) { m_notice->display(error); });
    m_notice->display(studio.user.settings.problem());
}

void HomeMode::askForGitUrl()
{
    ui::askForText(window(),
                   {tr("Open a Git URL"),
                    tr("The repository is cloned into %1. None of its code runs until you trust it.")
                        .arg(m_studio.user.settings.projectsFolder()),
                    tr("Git URL"),
                    {},
                    tr("Clone and open")},
                   std::bind_front(&Opener::openGitUrl, &m_studio.opener));
}

void HomeMode::askWhichProject(const QString &folder, const QStringList &projects)
{
    auto *dialog = new QDialog(window());
    auto *list = new QTreeWidget;
    ui::styleRows(list, tr("Projects"));
    list->header()->setStretchLastSection(true);
    for (const QString &project : projects)
        list->addTopLevelItem(new QTreeWidgetItem({ui::placeWithin(project, folder)}));
    list->setCurrentItem(list->topLevelItem(0));
    QVBoxLayout *column = ui::dialogColumn(dialog, tr("Choose a project"));
    ui::add(column, {ui::paragraph(tr("%1 holds %2 projects.").arg(folder).arg(projects.size())), list});
    ui::addDialogButtons(dialog, tr("Open"), tr("Open the chosen project"));
    connect(list, &QTreeWidget::itemDoubleClicked, dialog, &QDialog::accept);
    connect(dialog, &QDialog::accepted, this,
            [this, list, projects] { m_studio.opener.open(projects.value(list->currentIndex().row())); });
    // Later, since the window may not be on the screen yet.
    QTimer::singleShot(0, dialog, &QDialog::open);
}

void HomeMode::showPending()
{
    const std::optional<Target> pending = m_studio.opener.pendingTarget();
    if (!pending || m_studio.openTarget.status() == OpenTarget::Status::Starting)
        return m_pending->hide();
    const bool isNew = m_pending->isHidden();
    m_notice->hide();
    m_pending->display(ui::Tone::Quiet, tr("Waiting for %1…").arg(pending->location));
    if (isNew)
        emit attentionNeeded();
}

void HomeMode::showEvent(QShowEvent *event)
{
    listRecent();
    if (!event->spontaneous())
        m_firstCard->setFocus();
}

QWidget *HomeMode::createStartPanel(QAction *showEpisodes)
{
    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "panel");
    ui::add(column,
            {ui::heading(tr("Project")), ui::button(m_new, {}, "primary"), ui::button(m_open),
             ui::button(m_clone), ui::spacing(theme::sectionGap - theme::gap),
             ui::heading(tr("Connect to a URL")), m_connect, ui::spacing(theme::sectionGap - theme::gap),
             ui::heading(tr("Episodes")), ui::button(showEpisodes, tr("Saved episodes")),
             ui::button(m_openEpisode), ui::stretch()});
    return ui::scrollingPanel(panel);
}

QWidget *HomeMode::createGallery(Commands &commands, QWidget *window)
{
    QHBoxLayout *cards = ui::row({});
    cards->setSpacing(theme::gap);
    for (const BuiltIn &builtIn : m_studio.user.builtIns) {
        auto *card = new BuiltInCard(builtIn);
        QAction *play = commands.add(window, CommandGroup::BuiltIns, tr("Play %1").arg(card->text()), {},
                                     [this, name = builtIn.name] { m_studio.opener.open(name); });
        connect(card, &QAbstractButton::clicked, play, &QAction::trigger);
        cards->addWidget(card, 1);
    }
    m_firstCard = cards->itemAt(0)->widget();
    cards->addStretch();

    auto *gallery = new QWidget;
    QVBoxLayout *column = ui::panel(gallery, "canvas");
    QWidget *starters = createStarters(window);
    QWidget *spaces = createSpacePanel(commands, window);
    ui::add(column, {m_notice, m_pending, ui::heading(tr("Play a built-in environment")), cards,
                     ui::spacing(), starters, ui::heading(tr("Find one on the Hub")), spaces, ui::stretch()});
    // The list of Spaces needs the room.
    connect(&m_studio.spaces, &SpaceBrowser::changed, this, [=, this] {
        const bool lists = m_studio.spaces.isSearching() || m_studio.spaces.hasSearched();
        starters->setVisible(!lists);
        column->setStretchFactor(spaces, lists ? 1 : 0);
    });
    return ui::scrollingPanel(gallery);
}

QWidget *HomeMode::createStarters(QWidget *window)
{
    struct Starter
    {
        QString title;
        QString about;
        const char *templateTitle;
    };
    const std::array<Starter, 4> starters{
        {{tr("Questions and a grader"), tr("Train a language model on your CSV or JSONL."), "Tasks"},
         {tr("A game in Python"), tr("Change a small game in OpenEnv's layout."), "Python"},
         {tr("A Gymnasium environment"), tr("Serve any of them, MiniGrid included."), "Gymnasium"},
         {tr("A grid level"), tr("Paint a maze with keys and doors, with no code."), "Grid"}}};
    auto *grid = new QGridLayout;
    for (int index = 0; index < std::ssize(starters); ++index) {
        const Starter &starter = starters.at(index);
        QPushButton *card = ui::button(
            QString(), tr("Start a project from the template %1").arg(starter.templateTitle), "card");
        card->setAccessibleName(starter.title);
        card->setCursor(Qt::PointingHandCursor);
        auto *texts = new QVBoxLayout(card);
        texts->setContentsMargins(3 * theme::unit, theme::gap, theme::gap, theme::gap);
        texts->setSpacing(0);
        ui::add(texts, {ui::paragraph(starter.title, ui::Tone::Normal, theme::Font::Strong),
                        ui::paragraph(starter.about)});
        ui::followZoom(card,
                       [card] { card->setFixedHeight(theme::zoomed(theme::cardTextHeight - theme::gap)); });
        connect(card, &QPushButton::clicked, this, [this, window, title = starter.templateTitle] {
            (new NewProjectDialog(m_studio.opener, window, title))->open();
        });
        grid->addWidget(card, index / 2, index % 2);
    }
    auto *section = new QWidget;
    ui::add(ui::column(section), {ui::heading(tr("Start your own")), grid, ui::spacing()});
    return section;
}

QWidget *HomeMode::createSpacePanel(Commands &commands, QWidget *window)
{
    auto *spaces = new SpacePanel(m_studio.spaces, m_studio.opener, commands, this);
    commands.add(window, CommandGroup::Hub, tr("Search Spaces on the Hub"), QKeySequence("Ctrl+Shift+H"),
                 [this, spaces] {
                     emit attentionNeeded();
                     spaces->browse();
                 });
    commands.add(window, CommandGroup::Hub, tr("Sign in to the Hub…"), {},
                 [this, window] { (new SignInDialog(m_studio.user.account, window))->open(); });
    commands.add(window, CommandGroup::Hub, tr("Sign out of the Hub"), {},
                 [this] { m_studio.user.account.signOut(); });
    return spaces;
}

QWidget *HomeMode::createDoctorPanel(Commands &commands, QWidget *window)
{
    auto *doctor = new DoctorPanel(m_studio.doctor, commands, window);
    connect(doctor, &DoctorPanel::attentionNeeded, this, &HomeMode::attentionNeeded);
    return doctor;
}

QWidget *HomeMode::createRecentPanel(QWidget *below)
{
    ui::styleRows(m_recent, tr("Recent"));
    m_recent->setColumnCount(2);
    m_recent->hideColumn(1);
    ui::showTwoLines(m_recent, 0, 1);
    m_recent->setCursor(Qt::PointingHandCursor);
    m_recent->header()->setSectionResizeMode(QHeaderView::Stretch);
    const auto targetOf = [](const QTreeWidgetItem *item) { return item->data(0, Qt::UserRole).toString(); };
    for (const auto chosen : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(m_recent, chosen, this, [this, targetOf](const QTreeWidgetItem *item) {
            // A click can activate too, by which time Play has taken Home's place.
            if (isVisible())
                m_studio.opener.open(targetOf(item));
        });
    }
    QAction *forget =
        m_recent->addAction(tr("Remove from the list"), QKeySequence::Delete, this, [this, targetOf] {
            if (const QTreeWidgetItem *item = m_recent->currentItem())
                m_studio.user.settings.removeRecentTarget(targetOf(item));
            listRecent();
        });
    forget->setShortcutContext(Qt::WidgetShortcut);
    m_recent->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "panel");
    ui::add(column, {ui::heading(tr("Recent")), m_noRecent, ui::growing(m_recent), ui::stretch(), below});
    return ui::scrollingPanel(panel);
}

void HomeMode::listRecent()
{
    m_recent->clear();
    for (const QString &target : m_studio.user.settings.recentTargets()) {
        const bool isPath = target.startsWith('/');
        const QString place = !isPath                     ? QString()
                              : QFileInfo::exists(target) ? target.section('/', 0, -2)
                                                          : tr("missing");
        auto *item = new QTreeWidgetItem(m_recent, {isPath ? target.section('/', -1) : target, place});
        item->setData(0, Qt::UserRole, target);
        item->setToolTip(0, ui::plainToolTip(target));
    }
    m_recent->setVisible(m_recent->topLevelItemCount() > 0);
    m_noRecent->setVisible(m_recent->topLevelItemCount() == 0);
}

} // namespace es
