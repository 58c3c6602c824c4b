#include "historypanel.h"

#include "episodelist.h"
#include "sessionlist.h"
#include "steptable.h"
#include "wireview.h"

namespace es {

HistoryPanel::HistoryPanel(Workspace &workspace, Commands &commands, QWidget *mode)
    : m_tabs(ui::tabBar(tr("History"), {tr("Steps"), tr("Episodes"), tr("Wire"), tr("Sessions")})),
      m_episodes(new EpisodeList(workspace, commands, mode))
{
    auto *sessions = new SessionList(workspace.watch(), commands, mode);
    auto *pages = new QStackedWidget;
    auto *tools = new QStackedWidget;
    for (const auto &[page, itsTools] : std::initializer_list<std::pair<QWidget *, QWidget *>>{
             {new StepTable(workspace.timeline()), new QWidget},
             {m_episodes, m_episodes->tools()},
             {new WireView(workspace.play()), new QWidget},
             {sessions, sessions->tools()}}) {
        pages->addWidget(page);
        tools->addWidget(itsTools);
    }
    tools->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    QHBoxLayout *header = ui::row({m_tabs, tools});
    header->setStretch(1, 1);
    QVBoxLayout *column = ui::panel(this, "panel");
    column->setContentsMargins(theme::margin, theme::gap, theme::margin, theme::gap);
    column->setSpacing(theme::unit);
    column->addLayout(header);
    column->addWidget(pages, 1);

    for (const Tab tab : {Steps, Episodes, Wire, Sessions}) {
        const QAction *action =
            commands.add(mode, tr("Show the %1 tab").arg(m_tabs->tabText(tab)),
                         QKeySequence(compose("Alt+%1", tab + 6)), [this, tab] { showTab(tab); });
        m_tabs->setTabToolTip(tab, action->toolTip());
    }
    connect(m_tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(m_tabs, &QTabBar::currentChanged, tools, &QStackedWidget::setCurrentIndex);
    connect(m_episodes, &EpisodeList::attentionNeeded, this, [this] { showTab(Episodes); });
    connect(m_episodes, &EpisodeList::comparisonWanted, this, &HistoryPanel::comparisonWanted);
    connect(m_episodes, &EpisodeList::announced, this, &HistoryPanel::announced);
    connect(sessions, &SessionList::announced, this, &HistoryPanel::announced);
    connect(&workspace, &Workspace::changed, this, [this, &workspace] {
        const int count = workspace.clientCount().value_or(0);
        if (const QString title = count > 0 ? tr("Sessions %1").arg(count) : tr("Sessions");
            title != m_tabs->tabText(Sessions))
            m_tabs->setTabText(Sessions, title);
    });
}

void HistoryPanel::searchEpisodes()
{
    showTab(Episodes);
    m_episodes->focusSearch();
}

} // namespace es
