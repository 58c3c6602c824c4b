#include "spacepanel.h"

#include "signindialog.h"

#include "core/base/job.h"
#include "core/base/text.h"
#include "widgets/controls/dialogs.h"

#include <QDesktopServices>

namespace es {

SpacePanel::SpacePanel(SpaceBrowser &browser, Opener &opener, Commands &commands, QWidget *home)
    : m_opener(opener),
      m_browser(browser),
      m_words(ui::lineEdit(tr("Search Spaces"), tr("Search OpenEnv Spaces by name"),
                           tr("Leave it empty for the most liked ones"))),
      m_owner(ui::comboBox(tr("Whose Spaces"), tr("Sign in to list your own, private ones too"))),
      m_table(new RowTable(tr("Spaces"), std::bind_front(&SpacePanel::cellText, this))),
      m_logPage(new QWidget),
      m_logTitle(ui::paragraph()),
      m_log(ui::textView(tr("Space log"))),
      m_notice(new Notice(tr("Space report"))),
      m_cancel(m_notice->addButton(ui::button(tr("Stop"), tr("Stop this action"))))
{
    QPushButton *find = ui::button(tr("Search"), tr("Ask the Hub for its OpenEnv Spaces"));
    QPushButton *closeLog = ui::button(tr("Back to the list"), tr("Stop following the log"), "flat");
    m_table->setColumns({{tr("Space")},
                         {tr("About"), 0, false, ui::Tone::Quiet},
                         {tr("Status"), 2 * theme::numberColumnWidth},
                         {tr("Likes"), theme::numberColumnWidth, true, ui::Tone::Quiet}});
    m_table->setTones([this](int row, int column) -> std::optional<ui::Tone> {
        const SpaceRuntime &runtime = m_browser.spaces().at(row).runtime;
        return column != Status ? std::nullopt
                                : std::optional(runtime.isRunning()   ? ui::Tone::Good
                                                : runtime.hasFailed() ? ui::Tone::Bad
                                                                      : ui::Tone::Quiet);
    });
    // So that a low window keeps the buttons under it in sight.
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_table->setMinimumHeight(5 * theme::rowHeight);
    m_owner->setMinimumContentsLength(10);
    m_log->setMaximumBlockCount(Job::maxLogLines);
    QVBoxLayout *logColumn = ui::column(m_logPage);
    ui::add(logColumn, {ui::row({m_logTitle, closeLog}), ui::growing(m_log)});
    m_logTitle->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    m_logPage->hide();
    addCommands(commands, home);

    QVBoxLayout *column = ui::column(this);
    // There is no table until there is something to list.
    auto *results = new QWidget;
    ui::add(ui::column(results), {ui::growing(m_table), ui::growing(m_logPage), createActionRow()});
    ui::add(column, {ui::row({m_words, m_owner, find}), m_notice, ui::growing(results), ui::stretch()});
    results->hide();
    connect(&m_browser, &SpaceBrowser::changed, results,
            [this, results] { results->setVisible(m_browser.isSearching() || m_browser.hasSearched()); });

    connect(find, &QPushButton::clicked, this, &SpacePanel::search);
    connect(m_words, &QLineEdit::returnPressed, this, &SpacePanel::search);
    connect(m_owner, &QComboBox::currentIndexChanged, this, &SpacePanel::search);
    connect(closeLog, &QPushButton::clicked, this, &SpacePanel::hideLog);
    connect(m_cancel, &QPushButton::clicked, &m_browser, &SpaceBrowser::cancel);
    connect(m_table, &RowTable::selectedRowsChanged, this, &SpacePanel::refresh);
    connect(m_table, &RowTable::activated, m_actions.first(), &QAction::trigger);
    connect(&m_user.account, &HubAccount::changed, this, &SpacePanel::listOwners);
    connect(&m_browser, &SpaceBrowser::changed, this, &SpacePanel::refresh);
    connect(&m_browser, &SpaceBrowser::logged, m_log, &QPlainTextEdit::appendPlainText);
    connect(&m_browser, &SpaceBrowser::failed, this,
            [this](const Error &error) { m_notice->display(error); });
    connect(&m_browser, &SpaceBrowser::reported, this, [this](const QString &text, bool isDone) {
        m_notice->display(isDone ? ui::Tone::Good : ui::Tone::Quiet, text);
    });
    connect(&m_browser, &SpaceBrowser::downloaded, this,
            [this](const QString &folder) { m_opener.open(folder); });
    listOwners();
}

void SpacePanel::addCommands(Commands &commands, QWidget *home)
{
    const auto add = [&](const QString &title, const std::function<void(const SpaceInfo &)> &run) {
        return commands.add(home, CommandGroup::Hub, title, {}, [this, run] {
            if (const SpaceInfo *space = chosen())
                run(SpaceInfo(*space));
        });
    };
    m_actions = {
        add(tr("Play the chosen Space"),
            [this](const SpaceInfo &space) { m_opener.open("hub:" + space.id); }),
        add(tr("Run the chosen Space's image here"),
            [this](const SpaceInfo &space) { m_opener.open("docker:" + space.image()); }),
        add(tr("Download the chosen Space as a project…"),
            [this](const SpaceInfo &space) {
                ui::chooseFolder(
                    window(), tr("Download %1 into").arg(space.id), m_user.settings.projectsFolder(),
                    [this, id = space.id](const QString &folder) { m_browser.download(id, folder); });
            }),
        add(tr("Fork the chosen Space…"), std::bind_front(&SpacePanel::askForFork, this)),
        add(tr("Open the Space's page"),
            [this](const SpaceInfo &space) {
                QDesktopServices::openUrl(m_user.account.access().pageOf(Repo::space(space.id)));
            }),
        add(tr("Show the Space's status"), [this](const SpaceInfo &space) { m_browser.refresh(space.id); })};
    m_ownerActions = {
        add(tr("Show the Space's log"),
            [this](const SpaceInfo &space) { showLog(space, LogStream::Kind::Run); }),
        add(tr("Show the Space's build log"),
            [this](const SpaceInfo &space) { showLog(space, LogStream::Kind::Build); }),
        add(tr("Restart the Space"), [this](const SpaceInfo &space) { m_browser.restart(space.id); }),
        add(tr("Pause the Space"), [this](const SpaceInfo &space) { m_browser.pause(space.id); })};
}

QLayout *SpacePanel::createActionRow()
{
    const QStringList captions{tr("Play"), tr("Run its image"), tr("Download…"), tr("Fork…")};
    QHBoxLayout *row = ui::row({});
    for (qsizetype index = 0; index < captions.size(); ++index)
        row->addWidget(ui::button(m_actions[index], captions[index]));
    m_manage =
        ui::menuButton(tr("More"), tr("Its page and status, and for your own the logs, restart and pause"),
                       [this, rest = m_actions.mid(captions.size())](QMenu &menu) {
                           menu.addActions(rest);
                           menu.addSeparator();
                           menu.addActions(m_ownerActions);
                       });
    ui::add(row, {m_manage, ui::stretch()});
    return row;
}

void SpacePanel::browse()
{
    m_words->setFocus();
    m_words->selectAll();
    search();
}

QString SpacePanel::cellText(int row, int column) const
{
    // The table asks for cells while rows come and go.
    if (row >= std::ssize(m_browser.spaces()))
        return {};
    const SpaceInfo &space = m_browser.spaces()[row];
    const QString status = space.runtime.stageText();
    return QStringList{space.id, space.description,
                       space.visibility() == "public" ? status : tr("%1, %2").arg(status, space.visibility()),
                       toQString(space.likes)}
        .at(column);
}

const SpaceInfo *SpacePanel::chosen() const
{
    const auto found =
        std::ranges::find(m_browser.spaces(), m_table->selectedKeys().value(0), &SpaceInfo::id);
    return found == m_browser.spaces().end() ? nullptr : &*found;
}

void SpacePanel::search()
{
    hideLog();
    if (!m_browser.isBusy())
        m_notice->hide();
    m_browser.search({m_words->text(), m_owner->currentData().toString()});
}

void SpacePanel::listOwners()
{
    const QSignalBlocker blocker(m_owner);
    const QVariant current = m_owner->currentData();
    m_owner->clear();
    m_owner->addItem(tr("Everyone's"));
    if (const std::optional<HubUser> &user = m_user.account.user()) {
        for (const QString &owner : user->owners())
            m_owner->addItem(owner, owner);
    }
    m_owner->setCurrentIndex(std::max(0, m_owner->findData(current)));
    refresh();
}

void SpacePanel::refresh()
{
    m_table->setKeys(mapped(m_browser.spaces(), &SpaceInfo::id));
    m_table->setEmptyText(m_browser.isSearching() ? tr("Asking the Hub…")
                                                  : tr("No OpenEnv Space matches. Try fewer letters."));
    const SpaceInfo *space = chosen();
    for (QAction *action : std::as_const(m_actions))
        action->setEnabled(space && !m_browser.isBusy());
    for (QAction *action : std::as_const(m_ownerActions))
        action->setEnabled(space && !m_browser.isBusy() && m_browser.isOwn(*space));
    m_manage->setEnabled(space != nullptr);
    m_cancel->setVisible(m_browser.isBusy());
}

void SpacePanel::askForFork(const SpaceInfo &space)
{
    const std::optional<HubUser> &user = m_user.account.user();
    if (!user) {
        auto *signIn = new SignInDialog(m_user.account, window());
        connect(signIn, &QDialog::accepted, this, [this, space] { askForFork(space); }, Qt::QueuedConnection);
        return signIn->open();
    }
    auto *dialog = new QDialog(window());
    QComboBox *owner = ui::comboBox(tr("Owner"), tr("You, or one of your organisations"));
    QLineEdit *name = ui::lineEdit(tr("Name of the copy"), {}, tr("Its name on the Hub"));
    QComboBox *visibility = ui::comboBox(tr("Visibility of the copy"), tr("Who may see and play it"));
    owner->addItems(user->owners());
    owner->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    name->setText(space.id.section('/', 1));
    visibility->addItems({tr("Private"), tr("Public")});
    QVBoxLayout *column = ui::dialogColumn(dialog, tr("Fork %1").arg(shortened(space.id, 48)));
    ui::add(column,
            {ui::paragraph(
                 tr("The copy gets its files and variables, and not its secrets. It runs on cpu-basic.")),
             ui::row({owner, ui::label("/", ui::Tone::Quiet), name}), visibility});
    ui::addDialogButtons(dialog, tr("Fork"), tr("Copy the Space on the Hub"));
    connect(dialog, &QDialog::accepted, this, [this, owner, name, visibility, id = space.id] {
        m_browser.fork(id, owner->currentText() + '/' + name->text().trimmed(),
                       visibility->currentIndex() == 0);
    });
    name->setFocus();
    dialog->open();
}

void SpacePanel::showLog(const SpaceInfo &space, LogStream::Kind kind)
{
    m_notice->hide();
    m_log->clear();
    m_logTitle->setText(
        (kind == LogStream::Kind::Build ? tr("The build log of %1") : tr("The log of %1")).arg(space.id));
    m_table->hide();
    m_logPage->show();
    m_browser.followLog(space.id, kind);
}

void SpacePanel::hideLog()
{
    m_browser.stopLog();
    m_logPage->hide();
    m_table->show();
}

} // namespace es
