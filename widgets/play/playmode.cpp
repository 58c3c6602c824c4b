#include "playmode.h"

#include "episodepanel.h"
#include "stage.h"

#include "widgets/forms/actionpanel.h"
#include "widgets/views/rewardplot.h"
#include "widgets/views/steptable.h"
#include "widgets/views/valuetree.h"

#include <QApplication>
#include <QKeyEvent>

namespace es {

PlayMode::PlayMode(Workspace &workspace, Commands &commands, QAction *goHome, QAction *reload)
    : m_session(workspace.play()),
      m_observation(new ValueTree(tr("Observation"))),
      m_state(new ValueTree(tr("State")))
{
    auto *episode = new EpisodePanel(m_session, commands, this);
    m_actions = new ActionPanel(m_session, commands, this);
    m_stage = new Stage(workspace, commands, this, episode->resetAction(), reload);

    auto *controls = new QWidget;
    QVBoxLayout *column = ui::panel(controls, "panel");
    column->addWidget(ui::heading(tr("Episode")));
    column->addWidget(episode);
    column->addSpacing(theme::sectionGap - theme::gap);
    column->addWidget(ui::heading(tr("Action")));
    column->addWidget(m_actions);
    column->addStretch();

    QSplitter *rows = ui::splitter("playRows", Qt::Vertical);
    rows->addWidget(ui::threeColumns("playColumns", ui::scrollingPanel(controls), m_stage, createValuePanel(),
                                     theme::sidePanelWidth));
    rows->addWidget(createHistoryPanel(commands));
    rows->setStretchFactor(0, 1);
    rows->setSizes({theme::bottomPanelHeight, theme::bottomPanelHeight});

    addWidget(ui::emptyState(tr("Nothing is open"),
                             tr("Pick a built-in, open a project or connect to a server."),
                             {ui::button(goHome)}));
    addWidget(rows);

    commands.add(this, tr("Return the keyboard to the action"), Qt::Key_Escape, [this] { focusAction(); });
    connect(&m_session, &PlaySession::episodeReplaced, this, &PlayMode::focusAction);
    connect(&m_session, &PlaySession::described, this, &PlayMode::focusAction);
    connect(&m_session, &PlaySession::cursorMoved, this, &PlayMode::showValues);
    connect(&workspace, &Workspace::opened, this, [this, rows] { setCurrentWidget(rows); });
}

bool PlayMode::event(QEvent *event)
{
    if (event->type() == QEvent::Show)
        focusAction();
    if (event->type() == QEvent::ShortcutOverride) {
        // A control that the user has tabbed to keeps the arrow keys for itself.
        const QWidget *focused = QApplication::focusWidget();
        const int key = static_cast<QKeyEvent *>(event)->key();
        if (key >= Qt::Key_Left && key <= Qt::Key_Down && focused != m_stage
            && !qobject_cast<const QAbstractButton *>(focused)) {
            event->accept();
            return true;
        }
    }
    return QStackedWidget::event(event);
}

QWidget *PlayMode::createValuePanel()
{
    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "panel");
    column->addWidget(ui::heading(tr("Observation · what the agent sees")));
    column->addWidget(m_observation, 1);
    column->addSpacing(theme::sectionGap - theme::gap);
    column->addWidget(ui::heading(tr("State")));
    column->addWidget(m_state, 1);
    column->addStretch();
    return panel;
}

QWidget *PlayMode::createHistoryPanel(Commands &commands)
{
    const auto moveCursor = [this](int by) {
        return [this, by] { m_session.setCursor(m_session.cursor() + by); };
    };
    QAction *earlier = commands.add(this, tr("Look at the previous step"), Qt::Key_PageUp, moveCursor(-1));
    QAction *later = commands.add(this, tr("Look at the next step"), Qt::Key_PageDown, moveCursor(1));
    const auto refresh = [this, earlier, later] {
        earlier->setEnabled(m_session.cursor() > 0);
        later->setEnabled(m_session.cursor() + 1 < m_session.episode().turnCount());
    };
    connect(&m_session, &PlaySession::cursorMoved, this, refresh);
    refresh();

    auto *steps = new QWidget;
    QVBoxLayout *column = ui::panel(steps, "panel");
    column->setContentsMargins(theme::margin, theme::margin, theme::margin, theme::gap);
    column->addWidget(ui::heading(tr("Steps")));
    column->addWidget(new StepTable(m_session));

    auto *plot = new QWidget;
    column = ui::panel(plot, "panel");
    column->setContentsMargins(theme::margin, theme::gap, theme::margin, theme::gap);
    QHBoxLayout *header =
        ui::row({ui::heading(tr("Return and reward")), ui::button(earlier, "‹"), ui::button(later, "›")});
    header->setStretch(0, 1);
    column->addLayout(header);
    column->addWidget(new RewardPlot(m_session), 1);

    QSplitter *history = ui::splitter("playHistory", Qt::Horizontal);
    history->addWidget(steps);
    history->addWidget(plot);
    history->setSizes({theme::windowWidth * 3 / 5, theme::windowWidth * 2 / 5});
    return history;
}

void PlayMode::showValues()
{
    const auto observationAt = [this](int turn) {
        return std::make_shared<const Json>(turn < 0 ? Json() : m_session.episode().turn(turn).observation());
    };
    m_observation->setValues(observationAt(m_session.cursor()), observationAt(m_session.cursor() - 1));
    m_state->setValues(m_session.shownState(), m_session.previousState());
}

void PlayMode::focusAction()
{
    if (isVisible() && !m_actions->focusEditor())
        m_stage->setFocus();
}

} // namespace es
