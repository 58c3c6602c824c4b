#pragma once

#include "core/studio/workspace.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

#include <QStackedWidget>

namespace es {

class GridView;
class SummaryView;

/// The middle of Play: the environment in its best view, the score, and the end of the episode.
class Stage : public QWidget
{
    Q_OBJECT

public:
    Stage(Workspace &workspace, Commands &commands, QWidget *mode, QAction *reset, QAction *reload);

private:
    enum Tab { Grid, Visits, Summary, RawJson };

    QLayout *createHeader();
    void showTurn();
    void showView();
    void showStatus();
    void showEnding();

    Workspace &m_workspace;
    const PlaySession &m_session;
    QTabBar *m_tabs;
    std::array<QAction *, 4> m_tabActions = {};
    bool m_hasGrid = true;
    QLabel *m_step;
    QLabel *m_reward;
    QLabel *m_return;
    Notice *m_problem;
    QStackedWidget *m_views;
    GridView *m_grid;
    SummaryView *m_summary;
    QPlainTextEdit *m_json;
    QLabel *m_waiting;
    Notice *m_ending;
    QPushButton *m_playAgain;
};

} // namespace es
