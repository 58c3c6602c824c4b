#include "playmode.h"

#include "comparepage.h"
#include "episodepanel.h"
#include "goalpanel.h"
#include "historypanel.h"
#include "plotpanel.h"
#include "rewardtree.h"
#include "rolloutstepper.h"
#include "stage.h"
#include "taskpanel.h"
#include "valuepanel.h"

#include "widgets/forms/actionpanel.h"
#include "widgets/policy/policybar.h"
#include "widgets/views/transcriptview.h"

#include <QApplication>
#include <QDir>
#include <QKeyEvent>
#include <QScreen>

namespace es {

PlayMode::PlayMode(Studio &studio, Commands &commands, QAction *goHome, const ProjectCommands &project,
                   QAction *debugStep)
    : m_studio(studio), m_commands(commands), m_page(new QWidget)
{
    PlayModel &play = studio.play;
    auto *episode = new EpisodePanel(play, commands, m_page);
    m_actions = new ActionPanel(play, studio.timeline, commands, m_page);
    m_stage = new Stage(studio, commands, m_page, episode->resetAction(), project);
    m_history = new HistoryPanel(studio, commands, m_page, debugStep);
    auto *plot = new PlotPanel(studio.episodes, commands, m_page, m_stage->savePictureAction());

    QSplitter *below = ui::splitter("playHistory", Qt::Horizontal, {m_history, plot});
    below->setSizes({theme::windowWidth * 3 / 5, theme::windowWidth * 2 / 5});
    QWidget *controls = createControls(episode, new PolicyBar(studio.policyPlay, commands, m_page));
    auto *values = new ValuePanel(studio.timeline);
    QSplitter *columns =
        ui::threeColumns("playColumns", controls, createMiddle(), values, theme::sidePanelWidth);
    QSplitter *rows = ui::splitter("playRows", Qt::Vertical, {columns, below});
    rows->setStretchFactor(0, 1);
    const int historyHeight = std::min(theme::bottomPanelHeight, screen()->size().height() / 4);
    rows->setSizes({historyHeight, historyHeight});
    m_page->setLayout(ui::row({rows}));

    QPushButton *saved =
        ui::button(tr("Saved episodes"), tr("Look at an earlier episode. That needs no server."));
    addWidget(ui::emptyState(tr("Nothing is open"),
                             tr("Pick a built-in, open a project or connect to a server."),
                             {ui::button(goHome), saved}));
    addWidget(m_page);

    commands.add(m_page, CommandGroup::Actions, tr("Focus the action"), Qt::Key_Escape,
                 [this] { focusAction(); });
    for (QWidget *panel : std::initializer_list<QWidget *>{controls, values})
        connect(m_stage->enlargeAction(), &QAction::toggled, panel, &QWidget::setHidden);
    m_stage->addTool(new RolloutStepper(studio.rollouts, commands, m_page));
    QPushButton *debug = ui::buttonWhileEnabled(debugStep);
    m_stage->addTool(debug);
    debug->hide();
    offerAgentsEpisode();
    foldHistoryForTasks(below, plot->branchAction());
    connect(saved, &QPushButton::clicked, this, &PlayMode::showEpisodes);
    connect(m_actions, &ActionPanel::released, this, &PlayMode::focusAction);
    connect(&play, &PlayModel::described, this, &PlayMode::focusAction);
    connect(&studio.timeline, &Timeline::episodeReplaced, this, [this] {
        // A watched session starts episodes all the time, and must not take the keyboard.
        if (m_studio.timeline.source() != Timeline::Source::Watched
            && m_studio.timeline.episode() != m_studio.agent.episode())
            focusAction();
    });
    const auto showPage = [this] { setCurrentWidget(m_page); };
    connect(&studio.openTarget, &OpenTarget::opened, this, showPage);
    connect(&studio.opener, &Opener::episodeOpened, this, showPage);

    connect(m_stage, &Stage::cellPicked, this, [this](const PickedCell &cell, bool steps) {
        if (cell.thing.is_null()
            || !fieldsForId(m_actions->formSchema(), cell.thing, m_studio.timeline.shown().observation()))
            fillAction(fieldsForCell(m_actions->formSchema(), cell), steps);
    });
    connect(m_stage, &Stage::idPicked, this, [this](const Json &id, bool steps) {
        fillAction(fieldsForId(m_actions->formSchema(), id, m_studio.timeline.shown().observation()), steps);
    });
    connect(m_stage, &Stage::chessMovePicked, this, [this](const QString &move) {
        fillAction(fieldsForChessMove(m_actions->formSchema(), move), false);
    });
    connect(m_stage->deck(), &ViewDeck::currentChanged, values, [this, values] {
        values->setBesideTranscript(qobject_cast<TranscriptView *>(m_stage->deck()->currentWidget())
                                    != nullptr);
    });
    connect(values->rewardTree(), &RewardTree::sourceWanted, this, [this](const QString &file, int line) {
        if (const std::optional<Project> &project = m_studio.openTarget.project();
            project && QDir(project->folder).exists(file))
            emit placeChosen(QDir::cleanPath(QDir(project->folder).filePath(file)), line);
    });
    connect(&studio.tasks, &TaskModel::chosen, episode, &EpisodePanel::startTask);
    connect(&studio.tasks, &TaskModel::adopted, episode, &EpisodePanel::keepTask);
    connect(m_stage, &Stage::comparisonWanted, this, &PlayMode::compare);
    connect(m_history, &HistoryPanel::comparisonWanted, this, &PlayMode::compare);
    connect(m_stage, &Stage::announced, this, &PlayMode::announced);
    connect(m_history, &HistoryPanel::announced, this, &PlayMode::announced);
    connect(plot, &PlotPanel::announced, this, &PlayMode::announced);
}

QWidget *PlayMode::createControls(QWidget *episode, QWidget *policy)
{
    m_actionPart = new QWidget;
    ui::add(ui::column(m_actionPart), {m_actionHeading = ui::heading(tr("Action")), m_actions});
    auto *forms = new QWidget;
    m_formsColumn = ui::panel(forms, "panel", {theme::margin, theme::margin, theme::margin, theme::gap});
    ui::add(m_formsColumn, {new GoalPanel(m_studio, m_commands, m_page), ui::heading(tr("Episode")), episode,
                            ui::spacing(), m_actionPart, ui::stretch()});

    auto *controls = new QWidget;
    m_controlsColumn = ui::panel(controls, "panel", {}, 0);
    auto *tasks = new TaskPanel(m_studio.tasks, m_studio.rollouts, m_commands, m_page);
    ui::add(m_controlsColumn, {ui::growing(tasks, theme::windowHeight), ui::scrollingPanel(forms),
                               m_actions->footer(), ui::stretch(1), policy});
    connect(&m_studio.timeline, &Timeline::hasPictureChanged, tasks, [this, tasks] {
        tasks->setCompact(m_studio.timeline.hasPicture());
        m_controlsColumn->setStretchFactor(tasks, m_studio.timeline.hasPicture() ? 0 : theme::windowHeight);
    });
    return controls;
}

QWidget *PlayMode::createMiddle()
{
    auto *forms = new QWidget;
    QVBoxLayout *formsColumn = ui::panel(forms, "panel", ui::shallowMargins);
    QWidget *scrolling = ui::scrollingPanel(forms);
    scrolling->setMaximumHeight(theme::bottomPanelHeight);
    auto *wideAction = new QWidget;
    QVBoxLayout *wideColumn = ui::column(wideAction, 0);
    wideColumn->addWidget(scrolling);
    auto *middle = new QWidget;
    ui::add(ui::column(middle, 0), {ui::growing(m_stage), wideAction});
    // A saved episode takes no action, and its transcript can use the room.
    const auto showWideAction = [=, this] {
        wideAction->setVisible(isLedByTasks() && m_studio.play.isOnShow());
    };
    showWideAction();
    connect(&m_studio.timeline, &Timeline::episodeReplaced, this, showWideAction);
    const int formPlace = m_formsColumn->indexOf(m_actionPart);
    const int footerPlace = m_controlsColumn->indexOf(m_actions->footer());
    const auto placeAction = [=, this] {
        const bool isWide = isLedByTasks();
        if (isWide == forms->isAncestorOf(m_actionPart))
            return;
        showWideAction();
        m_actionHeading->setVisible(!isWide);
        m_actions->setWide(isWide);
        (isWide ? formsColumn : m_formsColumn)->insertWidget(isWide ? 0 : formPlace, m_actionPart);
        (isWide ? wideColumn : m_controlsColumn)
            ->insertWidget(isWide ? -1 : footerPlace, m_actions->footer());
        ui::orderTabs(window());
        focusAction();
    };
    connect(&m_studio.tasks, &TaskModel::splitsChanged, this, placeAction);
    connect(&m_studio.timeline, &Timeline::hasPictureChanged, this, placeAction);
    return middle;
}

void PlayMode::foldHistoryForTasks(QWidget *history, QAction *branch)
{
    QAction *unfold = m_commands.add(m_page, CommandGroup::Panels,
                                     tr("Show or hide the steps, episodes and plot"), {}, [] {});
    unfold->setCheckable(true);
    QPushButton *branchButton = ui::button(branch, tr("Branch here"));
    QPushButton *unfoldButton = ui::button(unfold, tr("History"), "disclosure");
    m_stage->addTool(branchButton);
    m_stage->addTool(unfoldButton);
    const auto refresh = [=, this] {
        const bool canFold = isLedByTasks();
        const bool isFolded = canFold && !unfold->isChecked();
        unfold->setEnabled(canFold);
        unfoldButton->setVisible(canFold);
        ui::showUnfolded(unfoldButton, !isFolded);
        branchButton->setVisible(isFolded);
        history->setHidden(isFolded || m_stage->enlargeAction()->isChecked());
    };
    connect(unfold, &QAction::toggled, this, refresh);
    connect(m_stage->enlargeAction(), &QAction::toggled, this, refresh);
    connect(&m_studio.tasks, &TaskModel::splitsChanged, this, refresh);
    connect(&m_studio.timeline, &Timeline::hasPictureChanged, this, refresh);
    connect(m_history, &HistoryPanel::tabWanted, unfold, [unfold] { unfold->setChecked(true); });
    refresh();
}

void PlayMode::offerAgentsEpisode()
{
    QAction *show = m_commands.add(m_page, CommandGroup::Playing, tr("Show the coding agent's episode"), {},
                                   [this] { m_studio.agent.show(); });
    const auto refresh = [this, show] { show->setVisible(m_studio.agent.episode() != nullptr); };
    refresh();
    connect(&m_studio.openTarget, &OpenTarget::opened, this, refresh);
    connect(&m_studio.agent, &AgentWatch::played, this, [this, refresh](bool isShown) {
        refresh();
        if (!isShown)
            emit announced(tr("A coding agent is playing. The Episode menu shows its episode"));
    });
}

bool PlayMode::isLedByTasks() const
{
    return m_studio.tasks.leadsPlay() && !m_studio.timeline.hasPicture();
}

void PlayMode::showEpisodes()
{
    setCurrentWidget(m_page);
    m_history->searchEpisodes();
}

bool PlayMode::reveal(const QWidget *home)
{
    if (home == m_page && currentWidget() == m_compare)
        setCurrentWidget(m_page);
    return home == m_page;
}

bool PlayMode::event(QEvent *event)
{
    if (event->type() == QEvent::Show)
        focusAction();
    if (event->type() == QEvent::ShortcutOverride) {
        // A control that the user has tabbed to keeps the arrows, Home and End for itself.
        const QWidget *focused = QApplication::focusWidget();
        const auto *press = static_cast<QKeyEvent *>(event);
        if (press->key() >= Qt::Key_Home && press->key() <= Qt::Key_Down
            && !press->modifiers().testFlag(Qt::AltModifier) && focused != m_stage
            && !qobject_cast<const QAbstractButton *>(focused)) {
            event->accept();
            return true;
        }
    }
    return QStackedWidget::event(event);
}

void PlayMode::fillAction(const std::optional<Json> &fields, bool steps)
{
    if (!fields || !m_studio.play.canStep())
        return;
    m_actions->fill(*fields, steps);
    focusAction();
}

void PlayMode::compare(const SharedEpisode &left, const SharedEpisode &right)
{
    if (!m_compare) {
        addWidget(m_compare = new ComparePage(m_studio.comparison, m_commands));
        connect(m_compare, &ComparePage::announced, this, &PlayMode::announced);
        connect(m_compare, &ComparePage::closed, this, [this] {
            setCurrentWidget(m_page);
            focusAction();
            emit comparisonClosed();
        });
        ui::orderTabs(window());
    }
    setCurrentWidget(m_compare);
    m_compare->open(left, right);
}

void PlayMode::focusAction()
{
    if (isVisible() && currentWidget() != m_compare
        && (m_stage->enlargeAction()->isChecked() || !m_actions->focusEditor()))
        m_stage->setFocus();
}

} // namespace es
