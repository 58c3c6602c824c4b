#include "historypanel.h"

#include "episodelist.h"
#include "sessionlist.h"
#include "steptable.h"
#include "wireview.h"

namespace es {

HistoryPanel::HistoryPanel(Studio &studio, Commands &commands, QWidget *mode, QAction *debugStep)
    : m_tabs(ui::tabBar(tr("History"), {tr("Steps"), tr("Episodes"), tr("Wire"), tr("Sessions")})),
      m_episodes(new EpisodeList(studio.episodes, commands, mode))
{
    auto *sessions = new SessionList(studio.watch, commands, mode);
    ui::layOutTabs(this, m_tabs,
                   {{new StepTable(studio.debug, debugStep, StepTable::Width::Full), new QWidget},
                    {m_episodes, m_episodes->tools()},
                    {new WireView(studio.play), new QWidget},
                    {sessions, sessions->tools()}});

    for (const Tab tab : {Steps, Episodes, Wire, Sessions}) {
        const QAction *action =
            commands.add(mode, CommandGroup::Panels, tr("Show the %1 tab").arg(m_tabs->tabText(tab)),
                         QKeySequence(compose("Alt+%1", tab + 6)), [this, tab] { showTab(tab); });
        m_tabs->setTabToolTip(tab, action->toolTip());
    }
    connect(m_episodes, &EpisodeList::attentionNeeded, this, [this] { showTab(Episodes); });
    connect(m_episodes, &EpisodeList::comparisonWanted, this, &HistoryPanel::comparisonWanted);
    connect(m_episodes, &EpisodeList::announced, this, &HistoryPanel::announced);
    connect(sessions, &SessionList::announced, this, &HistoryPanel::announced);
    connect(&studio.openTarget, &OpenTarget::clientCountChanged, this, [this](std::optional<int> clients) {
        const int count = clients.value_or(0);
        if (const QString title = count > 0 ? tr("Sessions %1").arg(count) : tr("Sessions");
            title != m_tabs->tabText(Sessions))
            m_tabs->setTabText(Sessions, title);
    });
}

void HistoryPanel::showTab(Tab tab)
{
    m_tabs->setCurrentIndex(tab);
    emit tabWanted();
}

void HistoryPanel::searchEpisodes()
{
    showTab(Episodes);
    m_episodes->focusSearch();
}

} // namespace es
