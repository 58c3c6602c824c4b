#pragma once

#include "core/studio/play/savedepisodes.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/controls.h"

namespace es {

/// The plot with its pinned numbers, and what is done with the episode on show: scrub, branch and export.
class PlotPanel : public QWidget
{
    Q_OBJECT

public:
    /// `savePicture` is the Stage's action.
    PlotPanel(SavedEpisodes &episodes, Commands &commands, QWidget *mode, QAction *savePicture);

    QAction *branchAction() const { return m_branch; }

signals:
    void announced(const QString &message);

protected:
    void changeEvent(QEvent *event) override;

private:
    void branch();
    void exportTo(SavedEpisodes::Export format, const QString &filter);
    void fillPinMenu(QMenu &menu);
    void showPins();
    void refresh();

    SavedEpisodes &m_episodes;
    Opener &m_opener = m_episodes.opener();
    PlayModel &m_play = m_opener.openTarget().play();
    Timeline &m_timeline;
    QList<QAction *> m_backward;
    QList<QAction *> m_forward;
    QAction *m_branch;
    QList<QAction *> m_exports;
    QPushButton *m_branchButton;
    QHBoxLayout *m_pins;
    std::vector<FieldPath> m_shownPins;
};

} // namespace es
