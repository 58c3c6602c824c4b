#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"

#include <QTabBar>

namespace es {

class EpisodeList;

/// The tabs below the stage: this episode's steps, saved episodes, the wire, and other programs' sessions.
class HistoryPanel : public QWidget
{
    Q_OBJECT

public:
    enum Tab { Steps, Episodes, Wire, Sessions };

    HistoryPanel(Studio &studio, Commands &commands, QWidget *mode, QAction *debugStep);

    void showTab(Tab tab);
    void searchEpisodes();

signals:
    /// The panel is to be visible.
    void tabWanted();
    void comparisonWanted(const es::SharedEpisode &left, const es::SharedEpisode &right);
    void announced(const QString &message);

private:
    QTabBar *m_tabs;
    EpisodeList *m_episodes;
};

} // namespace es
