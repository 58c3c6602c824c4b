#include "livepanel.h"

#include "core/base/text.h"
#include "widgets/forms/actionpanel.h"
#include "widgets/play/steptable.h"
#include "widgets/views/valuetree.h"
#include "widgets/views/viewdeck.h"

#include <QActionEvent>
#include <QCheckBox>

namespace es {

LivePanel::LivePanel(Studio &studio, const ProjectCommands &project, const DebugCommands &debug,
                     Commands &commands, QWidget *mode)
    : m_studio(studio),
      m_play(studio.play),
      m_project(project),
      m_debug(debug),
      m_reset(commands.add(mode, CommandGroup::Playing, tr("Reset the live episode, with its seed"),
                           QKeySequence("Ctrl+R"), [this] { reset(true); })),
      m_resetWithNewSeed(commands.add(mode, CommandGroup::Playing,
                                      tr("Reset the live episode, with a new seed"),
                                      QKeySequence("Ctrl+Shift+R"), [this] { reset(false); }))
{
    setFocusPolicy(Qt::ClickFocus);
}

void LivePanel::takeFocus()
{
    if (!m_actions || !m_actions->focusEditor())
        setFocus();
}

void LivePanel::reset(bool keepsSeed)
{
    Json arguments = m_play.resetArguments().is_object() ? m_play.resetArguments() : Json::object();
    if (!keepsSeed)
        arguments.erase("seed");
    m_play.reset(std::nullopt, arguments);
}

void LivePanel::showEvent(QShowEvent * /*event*/)
{
    if (!m_heading)
        build();
    if (!m_play.isOnShow())
        m_play.show();
    refresh();
}

void LivePanel::hideEvent(QHideEvent *event)
{
    // A hidden view would draw each step in Play a second time.
    if (!event->spontaneous())
        delete std::exchange(m_view, nullptr);
}

void LivePanel::actionEvent(QActionEvent *event)
{
    // The arrows and bound keys play only from here: elsewhere in Edit they belong to the text and the lists.
    if (event->type() == QEvent::ActionAdded)
        event->action()->setShortcutContext(Qt::WidgetWithChildrenShortcut);
}

void LivePanel::build()
{
    Timeline &timeline = m_studio.timeline;
    m_heading = ui::heading({});
    m_heading->setAccessibleName(tr("Live episode"));
    m_goal = ui::paragraph({}, ui::Tone::Normal, theme::Font::Strong);
    m_goal->setAccessibleName(tr("Goal of the live episode"));
    m_status = new RunNotice(m_openTarget, m_project, true);
    m_replay = new Notice(tr("Replay"));
    m_compare = ui::button(tr("Compare"), tr("Show the episode before and after the change"), "flat");
    m_accept = ui::button(tr("Use as baseline"), tr("Compare later saves with this replay"), "flat");
    m_replay->addButtonsBelow({m_compare, m_accept});
    m_actions = new ActionPanel(m_play, timeline, m_ownCommands, this);
    m_observation = new ValueTree(tr("Observation"), "/observation");
    m_testStatus = ui::label({}, ui::Tone::Quiet, theme::Font::Small);
    m_testStatus->setAccessibleName(tr("Test episodes"));
    QCheckBox *replays =
        ui::checkBox(tr("Replay on save"), tr("Turn this off if steps have effects outside the environment"));

    auto *forms = new QWidget;
    QVBoxLayout *inner = ui::panel(forms, "panel", ui::shallowMargins);
    ui::add(inner, {ui::heading(tr("Action")), m_actions, ui::heading(tr("Observation")), m_observation,
                    ui::stretch()});

    QHBoxLayout *header =
        ui::row({m_heading,
                 ui::menuButton(tr("Reset"), tr("Start the episode again (Ctrl+R)"),
                                [this](QMenu &menu) { menu.addActions({m_reset, m_resetWithNewSeed}); }),
                 ui::button(m_project.saveAsTest(), tr("Save as test"), "flat")});
    header->setStretch(0, 1);
    QPushButton *debug = ui::buttonWhileEnabled(m_debug.debugShownStep(), tr("Debug"));
    debug->setProperty("look", "flat");
    if (!debug->isEnabled())
        debug->hide();
    header->insertWidget(1, debug);
    QHBoxLayout *tests = ui::row({replays, m_testStatus});
    tests->insertStretch(1);
    auto *episode = new QWidget;
    m_episodeColumn = ui::panel(episode, "panel", ui::shallowMargins, theme::unit);
    ui::add(m_episodeColumn,
            {header, m_goal, m_status, m_replay,
             ui::growing(new StepTable(m_studio.debug, m_debug.debugShownStep(), StepTable::Width::Narrow)),
             tests});
    QSplitter *rows = ui::splitter({}, Qt::Vertical, {episode, ui::scrollingPanel(forms)});
    rows->setSizes({theme::windowHeight * 4 / 3, theme::windowHeight});
    QVBoxLayout *column = ui::panel(this, "panel", {}, 0);
    ui::add(column, {ui::growing(rows), m_actions->footer()});
    ui::orderTabs(window());

    connect(replays, &QCheckBox::clicked, m_project.toggleReplay(), &QAction::trigger);
    const auto followChoice = [this, replays] {
        replays->setChecked(m_openTarget.replaysAfterSave());
        replays->setEnabled(m_openTarget.project().has_value());
    };
    connect(&m_openTarget, &OpenTarget::projectChanged, replays, followChoice);
    followChoice();
    connect(m_compare, &QPushButton::clicked, this, [this] {
        if (m_play.divergedReplay())
            emit comparisonWanted(m_play.divergedReplay()->original, m_play.episode());
    });
    connect(m_accept, &QPushButton::clicked, &m_play, &PlayModel::acceptReplay);
    m_progress.setInterval(std::chrono::milliseconds(150));
    m_progress.callOnTimeout(this, &LivePanel::showProgress);
    connect(m_status, &RunNotice::refreshed, this, &LivePanel::refresh);
    connect(&m_studio.tests, &TestEpisodes::progressed, this, &LivePanel::refresh);
    connect(&timeline, &Timeline::turnShown, this, &LivePanel::refresh);
}

void LivePanel::refresh()
{
    if (!isVisible())
        return m_progress.stop();
    const Json &seed = member(m_play.resetArguments(), "seed");
    m_heading->setText((!m_play.isOnShow() ? m_studio.timeline.episode()->caption()
                        : seed.is_null()   ? tr("Live episode")
                                           : tr("Live · seed %1").arg(shortened(jsonText(seed), 12)))
                           .toUpper());
    for (QAction *action : {m_reset, m_resetWithNewSeed})
        action->setEnabled(m_play.status() == PlayModel::Status::Live);
    const Timeline &timeline = m_studio.timeline;
    m_observation->setValues(timeline.shown().sharedField("/observation"),
                             timeline.previous().sharedField("/observation"));
    ui::showText(m_goal,
                 shortened(textOf(timeline.shown().field("/observation/task_info/goal")).simplified(), 400));
    const TestEpisodes &test = m_studio.tests;
    m_testStatus->setText(test.total() == 0 ? QString()
                          : test.isRunning()
                              ? tr("Running %1…").arg(counted(test.total(), "test"))
                              : tr("Tests: %1 of %2 pass").arg(test.passed()).arg(test.total()));
    ui::setTone(m_testStatus,
                test.isRunning() || test.passed() == test.total() ? ui::Tone::Quiet : ui::Tone::Warning);
    showView();
    showReplay();
}

void LivePanel::showView()
{
    const Timeline &timeline = m_studio.timeline;
    // The view stays between two episodes, so that nothing flickers.
    if (timeline.views().empty())
        return;
    if (!timeline.hasPicture() && timeline.views().front().kind != viewkind::transcript) {
        delete std::exchange(m_view, nullptr);
    } else if (!m_view) {
        m_view = new ViewDeck(m_studio.timeline);
        m_view->header()->setParent(m_view);
        m_view->header()->hide();
        m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        m_episodeColumn->insertWidget(m_episodeColumn->indexOf(m_replay) + 1, m_view, 2);
    }
}

void LivePanel::showProgress()
{
    const std::optional<int> goal = m_play.replayGoal();
    m_compare->hide();
    m_accept->hide();
    if (goal && m_openTarget.status() == OpenTarget::Status::Running) {
        m_replay->display(ui::Tone::Quiet,
                          tr("Replaying step %1 of %2…")
                              .arg(std::min<qint64>(m_play.lastTurn().step + 1, *goal))
                              .arg(*goal),
                          tr("If it hangs, a save or F5 ends it."));
    } else {
        const bool replays = !m_play.episode()->isEmpty() && m_openTarget.replaysAfterSave();
        m_replay->display(ui::Tone::Quiet, tr("Starting…"),
                          replays ? tr("The episode is replayed next.") : tr("A new episode follows."));
    }
}

void LivePanel::showReplay()
{
    // A quick restart goes from one result to the next, with nothing flickering in between.
    if (m_status->isHidden()
        && (m_openTarget.status() == OpenTarget::Status::Starting || m_play.replayGoal())) {
        if (!m_progress.isActive())
            m_progress.start();
        return;
    }
    m_progress.stop();
    const std::optional<int> steps = m_play.replayedSteps();
    const std::optional<PlayModel::DivergedReplay> &divergedReplay = m_play.divergedReplay();
    const bool differs = steps && divergedReplay;
    m_compare->setVisible(differs);
    m_accept->setVisible(differs);
    if (!m_status->isHidden())
        m_replay->hide();
    else if (steps && !m_play.problemOf(Request::Kind::Step))
        m_replay->display(differs ? ui::Tone::Warning : ui::Tone::Good,
                          *steps == 0 ? tr("Restarted, with the same reset.")
                                      : tr("Restarted and replayed %1.").arg(counted(*steps, "step")),
                          !differs ? tr("This episode plays the same as before.")
                          : divergedReplay->first
                              ? tr("First change at %1").arg(divergedReplay->first->summary())
                              : divergedReplay->error.message);
    else if (m_play.lastTurn().done())
        m_replay->display(ui::Tone::Quiet, tr("The episode is over."),
                          tr("A save replays it, and Reset starts another."));
    else
        m_replay->display(m_play.ending() ? m_play.ending() : m_play.problemOf(Request::Kind::Reset));
}

} // namespace es
