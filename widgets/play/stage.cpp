#include "stage.h"

#include "core/base/text.h"
#include "core/studio/captions.h"
#include "widgets/views/gridview.h"
#include "widgets/views/summaryview.h"

#include <QGridLayout>
#include <QScrollBar>

namespace es {

Stage::Stage(Workspace &workspace, Commands &commands, QWidget *mode, QAction *reset, QAction *reload)
    : m_workspace(workspace),
      m_session(workspace.play()),
      m_tabs(ui::tabBar(tr("View"), {tr("Grid"), tr("Visits"), tr("Summary"), tr("JSON")})),
      m_step(ui::label({}, ui::Tone::Normal, theme::Font::Figure)),
      m_reward(ui::label({}, ui::Tone::Normal, theme::Font::Figure)),
      m_return(ui::label({}, ui::Tone::Normal, theme::Font::Figure)),
      m_problem(new Notice(tr("Environment problem"))),
      m_views(new QStackedWidget),
      m_grid(new GridView),
      m_summary(new SummaryView),
      m_json(ui::textView(tr("Raw JSON"))),
      m_waiting(ui::paragraph()),
      m_ending(new Notice(tr("Episode status"))),
      m_playAgain(ui::button(reset, tr("Play again")))
{
    setAccessibleName(tr("Environment"));
    setFocusPolicy(Qt::ClickFocus);
    m_waiting->setAlignment(Qt::AlignCenter);
    for (QWidget *view : std::initializer_list<QWidget *>{m_waiting, m_grid, m_summary, m_json})
        m_views->addWidget(view);
    m_problem->addButton(ui::button(reload, tr("Try again")));
    m_ending->addButton(m_playAgain);
    m_ending->setMinimumHeight(m_playAgain->sizeHint().height() + theme::margin);
    // Its room is kept, so that the grid does not jump on the last step.
    QSizePolicy keepsRoom = m_ending->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    m_ending->setSizePolicy(keepsRoom);
    m_ending->display(ui::Tone::Quiet, {});

    QVBoxLayout *layout = ui::panel(this, "canvas");
    layout->setContentsMargins(theme::margin, 3 * theme::unit, theme::margin, theme::gap);
    layout->addLayout(createHeader());
    layout->addWidget(m_problem);
    layout->addWidget(m_views, 1);
    layout->addWidget(m_ending);

    for (const Tab tab : {Grid, Visits, Summary, RawJson}) {
        const QKeySequence shortcut(compose("Alt+%1", tab + 1));
        m_tabActions[tab] = commands.add(mode, tr("Show the %1 view").arg(m_tabs->tabText(tab)), shortcut,
                                         [this, tab] { m_tabs->setCurrentIndex(tab); });
        m_tabs->setTabToolTip(tab, m_tabActions[tab]->toolTip());
    }
    connect(m_tabs, &QTabBar::currentChanged, this, &Stage::showView);
    connect(&m_session, &PlaySession::cursorMoved, this, &Stage::showTurn);
    connect(&workspace, &Workspace::changed, this, &Stage::showStatus);
    showTurn();
    showStatus();
}

QLayout *Stage::createHeader()
{
    auto *header = new QGridLayout;
    header->setHorizontalSpacing(5 * theme::unit);
    header->setVerticalSpacing(0);
    header->addWidget(m_tabs, 0, 0, 2, 1, Qt::AlignTop | Qt::AlignLeft);
    header->setColumnStretch(0, 1);
    for (const auto &[name, figure] :
         {std::pair(tr("Step"), m_step), {tr("Reward"), m_reward}, {tr("Return"), m_return}}) {
        const int column = header->columnCount();
        figure->setAccessibleName(name);
        figure->setAlignment(Qt::AlignRight);
        figure->setMinimumWidth(figure->fontMetrics().horizontalAdvance("-0.00"));
        header->addWidget(ui::label(name, ui::Tone::Quiet, theme::Font::Small), 0, column, Qt::AlignRight);
        header->addWidget(figure, 1, column);
    }
    return header;
}

void Stage::showTurn()
{
    const Episode &episode = m_session.episode();
    const int cursor = m_session.cursor();
    const bool hasTurn = cursor >= 0;
    m_step->setText(hasTurn ? QString::number(cursor) : "–");
    m_reward->setText(rewardCaption(hasTurn ? episode.turn(cursor).reward() : std::nullopt));
    m_return->setText(rewardCaption(hasTurn ? std::optional(episode.returnAt(cursor)) : std::nullopt));

    std::optional<GridScene> scene = gridScene(*m_session.shownState());
    if (scene) {
        const auto &path = m_session.path();
        m_grid->setScene(
            std::move(*scene),
            {path.begin(), path.begin() + std::min<std::ptrdiff_t>(cursor + 1, std::ssize(path))});
    }
    if (std::exchange(m_hasGrid, scene.has_value()) != scene.has_value()) {
        const QSignalBlocker blocker(m_tabs);
        for (const Tab tab : {Grid, Visits, Summary}) {
            m_tabs->setTabVisible(tab, m_hasGrid != (tab == Summary));
            m_tabActions[tab]->setEnabled(m_tabs->isTabVisible(tab));
        }
        m_tabs->setCurrentIndex(m_hasGrid ? Grid : Summary);
        m_tabs->updateGeometry();
    }
    showView();
    showEnding();
}

void Stage::showView()
{
    constexpr qsizetype longestJson = 200'000;
    const int cursor = m_session.cursor();
    if (cursor < 0)
        return m_views->setCurrentWidget(m_waiting);
    const Turn &turn = m_session.episode().turn(cursor);

    if (m_tabs->currentIndex() == RawJson) {
        const int scrolled = m_json->verticalScrollBar()->value();
        const Json raw{{cursor == 0 ? "reset" : "action", turn.input},
                       {"result", turn.result},
                       {"state", *m_session.shownState()}};
        m_json->setPlainText(shortened(jsonText(raw, 2), longestJson));
        m_json->verticalScrollBar()->setValue(scrolled);
        m_views->setCurrentWidget(m_json);
    } else if (m_tabs->currentIndex() == Summary) {
        m_summary->setTurn(turn, cursor == 0,
                           textOf(member(m_session.description().metadata, "description")));
        m_views->setCurrentWidget(m_summary);
    } else {
        m_grid->setOverlay(m_tabs->currentIndex() == Visits ? GridOverlay::Visits : GridOverlay::Trail);
        m_views->setCurrentWidget(m_grid);
    }
}

void Stage::showStatus()
{
    if (m_workspace.status() == Workspace::Status::Starting && m_workspace.pendingTarget())
        m_problem->display(ui::Tone::Quiet, tr("Connecting again…"));
    else
        m_problem->display(m_workspace.problem() ? m_workspace.problem() : m_session.ending());
    m_waiting->setText(m_workspace.status() == Workspace::Status::Starting
                           ? tr("Starting %1…").arg(m_workspace.title())
                           : QString());

    showEnding();
}

void Stage::showEnding()
{
    const Episode &episode = m_session.episode();
    const bool looksBack = m_session.cursor() + 1 < episode.turnCount();

    m_playAgain->setVisible(episode.isDone() && !looksBack);
    if (m_session.status() == PlaySession::Status::Live && m_session.isWaitingLong())
        return m_ending->display(ui::Tone::Quiet, tr("Waiting for the environment to answer…"));
    if (looksBack)
        return m_ending->display(ui::Tone::Quiet, tr("Looking back at step %1. The episode is at step %2.")
                                                      .arg(m_session.cursor())
                                                      .arg(episode.stepCount()));
    if (!episode.isDone())
        return m_ending->hide();
    const Turn &last = episode.turn(episode.stepCount());
    const bool cutOff = member(member(last.result, "metadata"), "truncated") == true;
    const QString text = cutOff ? tr("Episode cut off after %1, with a return of %2")
                                : tr("Episode over after %1, with a return of %2");
    m_ending->display(
        !cutOff && last.reward().value_or(0.0) > 0 ? ui::Tone::Good : ui::Tone::Warning,
        text.arg(counted(episode.stepCount(), "step"), rewardCaption(episode.returnAt(episode.stepCount()))));
}

} // namespace es
