#include "stage.h"

#include "pagecommands.h"

#include "core/shapes/captions.h"
#include "core/shapes/winning.h"
#include "core/studio/edit/manifestedit.h"
#include "core/studio/play/browserchoice.h"
#include "widgets/edit/runnotice.h"
#include "widgets/views/mapview.h"
#include "widgets/views/webpageview.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QSplitter>

namespace es {

Stage::Stage(Studio &studio, Commands &commands, QWidget *mode, QAction *reset,
             const ProjectCommands &project)
    : m_openTarget(studio.openTarget),
      m_opener(studio.opener),
      m_watch(studio.watch),
      m_documents(studio.documents),
      m_play(studio.play),
      m_timeline(studio.timeline),
      m_deck(new ViewDeck(m_timeline)),
      m_panes(ui::splitter({}, Qt::Horizontal, {m_deck})),
      m_pageCommands(new PageCommands(studio.pagePlay, studio.openTarget, *m_deck, commands, mode, reset)),
      m_step(ui::label({}, ui::Tone::Normal, theme::Font::Figure)),
      m_reward(ui::label({}, ui::Tone::Normal, theme::Font::Figure)),
      m_return(ui::label({}, ui::Tone::Normal, theme::Font::Figure)),
      m_problem(new Notice(tr("Environment problem"))),
      m_source(new Notice(tr("On show"))),
      m_ending(new Notice(tr("Episode status"))),
      m_playAgain(m_ending->addButton(ui::button(reset, tr("Play again"))))
{
    setAccessibleName(tr("Environment"));
    setFocusPolicy(Qt::ClickFocus);
    addCommands(commands, mode, project);
    m_ending->setMinimumHeight(m_playAgain->sizeHint().height() + theme::margin);
    // The ending's notice keeps its room while hidden, so that the grid does not jump on the last step. A web
    // page needs that room itself.
    const auto keepRoom = [this] {
        QSizePolicy policy = m_ending->sizePolicy();
        policy.setRetainSizeWhenHidden(!qobject_cast<WebPageView *>(m_deck->currentWidget()));
        m_ending->setSizePolicy(policy);
        layout()->invalidate();
    };
    m_ending->display(ui::Tone::Quiet, {});

    QVBoxLayout *layout =
        ui::panel(this, "canvas", {theme::margin, 3 * theme::unit, theme::margin, theme::gap});
    ui::add(layout, {createHeader(), new RunNotice(studio.openTarget, project, false), m_problem, m_source,
                     ui::growing(m_panes), m_bottomRow});
    m_bottomRow->setStretch(0, 1);

    keepRoom();
    connect(m_deck, &ViewDeck::currentChanged, this, keepRoom);
    follow(m_deck);
    connect(&m_timeline.preferences(), &Preferences::changed, this, &Stage::showPanes);
    connect(&studio.openTarget, &OpenTarget::projectChanged, this, &Stage::showPanes);
    showPanes();
    connect(&m_timeline, &Timeline::turnShown, this, &Stage::showFigures);

    connect(&m_timeline.preferences(), &Preferences::changed, this, &Stage::showFigures);
    ui::connectEach(&studio.openTarget, this, &Stage::showProblem, &OpenTarget::statusChanged,
                    &OpenTarget::problemChanged, &OpenTarget::projectChanged);
    connect(&studio.opener, &Opener::pendingChanged, this, &Stage::showProblem);
    connect(&m_play, &PlayModel::statusChanged, this, &Stage::showProblem);
    connect(&studio.opener, &Opener::branchFailed, this, [this](const Error &error) {
        m_branchProblem = error;
        showSource();
    });
    connect(&m_timeline, &Timeline::episodeReplaced, this, [this] {
        m_branchProblem.reset();
        readChecksFault();
        showSource();
    });
    connect(&studio.watch, &SessionWatch::changed, this, &Stage::showSource);
    showFigures();
    showProblem();
}

void Stage::follow(const ViewDeck *deck)
{
    connect(deck, &ViewDeck::cellPicked, this, &Stage::cellPicked);
    connect(deck, &ViewDeck::idPicked, this, &Stage::idPicked);
    connect(deck, &ViewDeck::chessMovePicked, this, &Stage::chessMovePicked);
    connect(deck, &ViewDeck::announced, this, &Stage::announced);
}

void Stage::showPanes()
{
    const bool isSplit = m_timeline.preferences().isSplit();
    m_split->setChecked(isSplit);
    m_saveLooks->setEnabled(m_openTarget.project()
                            && m_timeline.episode()->header().target == m_openTarget.targetText());
    if (isSplit == (m_secondPane != nullptr))
        return;
    if (!isSplit) {
        m_secondPane->hide();
        return std::exchange(m_secondPane, nullptr)->deleteLater();
    }
    auto *deck = new ViewDeck(m_timeline, Preferences::Pane::Second);
    follow(deck);
    m_secondPane = new QWidget;
    QVBoxLayout *column = ui::column(m_secondPane);
    column->setContentsMargins(theme::gap, 0, 0, 0);
    ui::add(column, {deck->header(), ui::growing(deck)});
    m_panes->addWidget(m_secondPane);
    m_panes->setSizes({theme::windowWidth, theme::windowWidth});
    ui::orderTabs(window());
}

void Stage::saveLooks()
{
    if (auto *map = qobject_cast<MapView *>(m_deck->currentWidget()))
        map->keepAxes();
    Preferences &preferences = m_timeline.preferences();
    const Json looks = preferences.allLooks();
    const Result<> written = stateInManifest(m_documents, looks);
    if (written) {
        // From now on the manifest decides, also when a colleague changes it.
        preferences.setProjectLooks(m_openTarget.targetText(), looks);
        preferences.forgetLooks();
    }
    emit announced(written ? tr("The manifest now has the views and styles") : written.error().summary());
}

void Stage::readChecksFault()
{
    m_checksFault.clear();
    m_readingFault.cancel();
    const SharedEpisode episode = m_timeline.episode();
    if (m_timeline.source() != Timeline::Source::Saved || episode->isEmpty())
        return;
    const int last = episode->turnCount() - 1;
    m_readingFault.run(
        episode->bytesOf(last) >= heavyBytes,
        [episode, last] { return textOf(member(*episode->turnWithoutState(last).result, faultMember)); },
        [this](const QString &fault) {
            m_checksFault = fault;
            showSource();
        });
}

QAction *Stage::enlargeAction() const
{
    return m_pageCommands->enlargeAction();
}

void Stage::addCommands(Commands &commands, QWidget *mode, const ProjectCommands &project)
{
    for (int tab = 0; tab < ViewDeck::mostTabs; ++tab)
        commands.add(mode, CommandGroup::Views, tr("Show view %1").arg(tab + 1),
                     QKeySequence(compose("Alt+%1", tab + 1)), [this, tab] { m_deck->openTab(tab); });
    commands.add(mode, CommandGroup::Views, tr("Choose a view for a field"), QKeySequence("Alt+V"),
                 [this] { m_deck->openMenu(); });
    m_boardStyle = commands.add(mode, CommandGroup::Views, tr("Set the board's size, axes and colours…"), {},
                                [this] { m_deck->editBoardStyle(); });
    m_savePicture = commands.add(mode, CommandGroup::Export, tr("Export the view as PNG…"), {},
                                 [this] { m_deck->savePicture(); });

    commands.add(mode, CommandGroup::Export, tr("Export the episode as an animation…"), {},
                 [this] { m_deck->saveAnimation(); });
    commands.add(mode, CommandGroup::Views, tr("Zoom in on the map"), QKeySequence("Alt+="),
                 [this] { m_deck->zoom(1.5); });
    commands.add(mode, CommandGroup::Views, tr("Zoom out of the map"), QKeySequence("Alt+-"),
                 [this] { m_deck->zoom(1 / 1.5); });
    commands.add(mode, CommandGroup::Views, tr("Fit the whole map"), QKeySequence("Alt+0"),
                 [this] { m_deck->zoom(0); });
    m_split = commands.add(mode, CommandGroup::Views, tr("Split view"), QKeySequence("Ctrl+\\"), [this] {
        m_timeline.preferences().setSplit(!m_timeline.preferences().isSplit());
    });
    m_split->setCheckable(true);
    m_saveLooks = commands.add(mode, CommandGroup::Views, tr("Save the views and styles in the manifest"), {},
                               [this] { saveLooks(); });
    m_deck->addToMenu({m_split, m_saveLooks});
    m_resume =
        commands.add(mode, CommandGroup::Steps, tr("Reconnect and replay the episode up to where it was"),
                     QKeySequence("Shift+F5"), [this] { m_openTarget.reconnectAndReplay(); });
    m_backToLive = commands.add(mode, CommandGroup::Playing, tr("Back to the live episode"),
                                QKeySequence("Ctrl+Shift+L"), [this] { m_play.show(); });
    m_compare =
        commands.add(mode, CommandGroup::Steps, tr("Compare the replay with its original"), {},
                     [this] { emit comparisonWanted(m_play.divergedReplay()->original, m_play.episode()); });
    m_stopReplay =
        commands.add(mode, CommandGroup::Steps, tr("Stop the replay"), {}, [this] { m_play.stopReplay(); });
    m_problem->addButton(ui::buttonWhileEnabled(m_resume, tr("Reconnect and replay")));
    m_chooseBrowser = m_problem->addButtonBelow(
        ui::button(m_pageCommands->chooseBrowserAction(), tr("Choose the browser…")));
    m_retry = m_problem->addButton(ui::button(project.reload(), tr("Try again")));
    m_leave = m_source->addButton(ui::buttonWhileEnabled(m_backToLive, tr("Back to live")));
    m_source->addButton(ui::buttonWhileEnabled(m_compare, tr("Compare")));
    m_ending->addButton(ui::buttonWhileEnabled(m_stopReplay, tr("Stop")));
}

QLayout *Stage::createHeader()
{
    auto *header = new QGridLayout;
    header->setHorizontalSpacing(5 * theme::unit);
    header->setVerticalSpacing(0);
    header->addWidget(m_deck->header(), 0, 0, 2, 1, Qt::AlignTop);
    header->setColumnStretch(0, 1);
    for (const auto &[name, figure] :
         {std::pair(tr("Step"), m_step), {tr("Reward"), m_reward}, {tr("Return"), m_return}}) {
        const int column = header->columnCount();
        figure->setAccessibleName(name);
        figure->setAlignment(Qt::AlignRight);
        header->addWidget(ui::label(name, ui::Tone::Quiet, theme::Font::Small), 0, column, Qt::AlignRight);
        header->addWidget(figure, 1, column);
        header->setColumnMinimumWidth(
            column, figure->fontMetrics().horizontalAdvance(figure == m_step ? "00" : "-0.00"));
    }
    return header;
}

void Stage::keyPressEvent(QKeyEvent *event)
{
    // The arrow keys arrive here only if the direction pad has no move for them.
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        m_timeline.setCursor(m_timeline.cursor() + (event->key() == Qt::Key_Left ? -1 : 1));
    else
        QWidget::keyPressEvent(event);
}

void Stage::showFigures()
{
    const int index = m_timeline.shownIndex();
    const TurnFacts facts = index < 0 ? TurnFacts() : m_timeline.episode()->facts(index);
    m_step->setText(index < 0 ? "–" : QString::number(facts.step));
    m_reward->setText(rewardCaption(facts.reward));
    m_return->setText(rewardCaption(facts.total));
    // Within an episode the labels only widen, or the header would shift and repaint with every digit.
    for (QLabel *figure : {m_step, m_reward, m_return})
        figure->setMinimumWidth(std::max(index > 0 ? figure->minimumWidth() : 0, figure->sizeHint().width()));
    m_boardStyle->setEnabled(m_deck->hasBoardStyle());
    showEnding();
}

void Stage::showProblem()
{
    const bool isStarting = m_openTarget.status() == OpenTarget::Status::Starting;
    const std::optional<PlayModel::Resume> played = m_play.lastPlayed(true);
    m_resume->setEnabled(m_play.ending() && !isStarting && played && played->lastTurn > 0);
    ui::setCaption(m_retry, m_resume->isEnabled() ? tr("Start a new episode") : tr("Try again"));
    const std::optional<Error> refusal = m_play.problemOf(Request::Kind::Reset);
    m_chooseBrowser->setVisible(isMissingBrowser(refusal));
    if (isMissingBrowser(refusal))
        m_problem->display(refusal);
    else if (isStarting && m_opener.pendingTarget())
        m_problem->display(ui::Tone::Quiet, tr("Connecting again…"));
    else if (m_openTarget.problem() && m_openTarget.target()->isEditable())
        m_problem->hide(); // RunNotice shows this problem.
    else
        m_problem->display(m_openTarget.problem() ? m_openTarget.problem()
                           : m_play.isOnShow()    ? m_play.ending()
                                                  : std::nullopt);
    m_deck->setWaitingText(
        m_timeline.source() == Timeline::Source::Watched ? tr("That session has not reset yet.")
        : isStarting                                     ? tr("Starting %1…").arg(m_openTarget.title())
        : isMissingBrowser(refusal) ? tr("The page appears here once there is a browser.")
        : refusal                   ? tr("The reset was refused. The reason is on the left.")
        : m_openTarget.status() == OpenTarget::Status::Empty ? tr("Open one of the episodes below.")
                                                             : QString());
    showSource();
    showEnding();
}

void Stage::showSource()
{
    const Episode &episode = *m_timeline.episode();
    m_backToLive->setEnabled(!m_play.isOnShow() && m_openTarget.target());
    m_compare->setEnabled(m_play.isOnShow() && m_play.divergedReplay());
    ui::setCaption(m_leave, m_timeline.source() == Timeline::Source::Watched ? tr("Stop watching")
                                                                             : tr("Back to live"));
    if (m_branchProblem) {
        m_source->display(m_branchProblem);
    } else if (m_timeline.source() == Timeline::Source::Watched) {
        m_source->display(ui::Tone::Quiet, (m_watch.hasWatchedEnded() ? tr("Session %1 has ended.")
                                                                      : tr("Watching session %1"))
                                               .arg(m_watch.watchedName()));
    } else if (const auto &divergedReplay = m_play.divergedReplay();
               divergedReplay && (m_play.isOnShow() || divergedReplay->original.get() == &episode)) {
        m_source->display(ui::Tone::Warning, divergedReplay->error.message);
    } else if (const std::optional<Episode::Flaw> &flaw = episode.flaw()) {
        m_source->display(ui::Tone::Warning, flaw->error.message,
                          flaw->error.place + '\n' + flaw->error.hint);
    } else if (!m_play.isOnShow() && !m_checksFault.isEmpty()) {
        m_source->display(ui::Tone::Warning, m_checksFault,
                          tr("Check found this on the episode's last step."));
    } else if (!m_play.isOnShow()) {
        m_source->display(ui::Tone::Quiet,
                          episode.path().isEmpty() ? episode.caption()
                                                   : tr("Saved: %1").arg(episode.caption()),
                          tr("Played on %1").arg(episode.header().target));
    } else {
        m_source->display(episode.savingProblem());
    }
}

void Stage::showEnding()
{
    const int count = m_timeline.turnCount();
    const TurnFacts last = count > 0 ? m_timeline.episode()->facts(count - 1) : TurnFacts();
    const bool looksBack = m_timeline.cursor() + 1 < count;
    m_playAgain->setVisible(last.done && !looksBack && m_play.isOnShow() && !m_play.replayGoal());
    m_stopReplay->setEnabled(m_play.replayGoal().has_value());

    if (m_play.replayGoal())
        return m_ending->display(ui::Tone::Quiet, tr("Replaying up to step %1…").arg(*m_play.replayGoal()));
    if (m_play.status() == PlayModel::Status::Live && m_play.isWaitingLong())
        return m_ending->display(ui::Tone::Quiet, tr("Waiting for the environment to answer…"));
    if (looksBack && m_timeline.cursor() >= 0) {
        const QString text =
            m_timeline.source() == Timeline::Source::Saved ? tr("Step %1 of %2")
            : m_play.canStep()
                ? tr("Looking back at step %1. An action continues from step %2, unless you branch here.")
                : tr("Looking back at step %1 of %2");
        return m_ending->display(
            ui::Tone::Quiet, text.arg(m_timeline.episode()->facts(m_timeline.cursor()).step).arg(last.step));
    }
    if (!last.done)
        return m_ending->hide();
    const bool cutOff = m_timeline.shown().isCutOff();
    const QString text = cutOff ? tr("Episode cut off after %1, with a return of %2")
                                : tr("Episode over after %1, with a return of %2");
    const std::optional<bool> won = cutOff ? false : isWon(m_timeline.shown());
    m_ending->display(!won   ? ui::Tone::Quiet
                      : *won ? ui::Tone::Good
                             : ui::Tone::Warning,
                      text.arg(counted(last.step, "step"), rewardCaption(last.total)));
}

} // namespace es
