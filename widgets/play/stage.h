#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/notice.h"
#include "widgets/shell/projectcommands.h"
#include "widgets/views/viewdeck.h"

namespace es {

class PageCommands;

/// The middle of Play: the environment in its best view, the score, and what the player needs to be told.
class Stage : public QWidget
{
    Q_OBJECT

public:
    Stage(Studio &studio, Commands &commands, QWidget *mode, QAction *reset, const ProjectCommands &project);

    ViewDeck *deck() const { return m_deck; }
    /// Adds a control below the view, at the right.
    void addTool(QWidget *tool) { m_bottomRow->addWidget(tool); }
    QAction *savePictureAction() const { return m_savePicture; }
    /// Checked while the stage is enlarged to fill Play.
    QAction *enlargeAction() const;

signals:
    /// Also emitted for the second pane, once there is one.
    void cellPicked(const es::PickedCell &cell, bool steps);
    void idPicked(const es::Json &id, bool steps);
    void chessMovePicked(const QString &move);
    void announced(const QString &message);
    void comparisonWanted(const es::SharedEpisode &left, const es::SharedEpisode &right);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    QLayout *createHeader();
    void addCommands(Commands &commands, QWidget *mode, const ProjectCommands &project);
    void follow(const ViewDeck *deck);
    void showPanes();
    void saveLooks();
    void showFigures();
    void showProblem();
    void readChecksFault();
    void showSource();
    void showEnding();

    OpenTarget &m_openTarget;
    Opener &m_opener;
    SessionWatch &m_watch;
    Documents &m_documents;
    PlayModel &m_play;
    Timeline &m_timeline;
    ViewDeck *m_deck;
    QSplitter *m_panes;
    /// Null unless the view is split.
    QWidget *m_secondPane = nullptr;
    PageCommands *m_pageCommands;
    QLabel *m_step;
    QLabel *m_reward;
    QLabel *m_return;
    Notice *m_problem;
    Notice *m_source;
    Notice *m_ending;
    QPushButton *m_playAgain;
    QHBoxLayout *m_bottomRow = ui::row({m_ending});
    QPushButton *m_retry = nullptr;
    QPushButton *m_chooseBrowser = nullptr;
    QPushButton *m_leave = nullptr;
    std::optional<Error> m_branchProblem;
    QString m_checksFault;
    LatestOnly m_readingFault{this};
    QAction *m_savePicture = nullptr;
    QAction *m_boardStyle = nullptr;
    QAction *m_split = nullptr;
    QAction *m_saveLooks = nullptr;
    /// Each of these actions has a button in a notice, which shows while the action is enabled.
    QAction *m_resume = nullptr;
    QAction *m_backToLive = nullptr;
    QAction *m_compare = nullptr;
    QAction *m_stopReplay = nullptr;
};

} // namespace es
