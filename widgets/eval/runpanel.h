#pragma once

#include "core/studio/play/taskrollouts.h"
#include "widgets/controls/commands.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QTreeWidget;

namespace es {

class OutcomeTable;

/// The open target's stored runs, and below them the chosen episode or else the settings of the run on show.
class RunPanel : public QWidget
{
    Q_OBJECT

public:
    RunPanel(TaskRollouts &rollouts, RunStore &store, OutcomeTable *table, Commands &commands, QWidget *mode);

signals:
    void comparisonWanted(const es::SharedEpisode &before, const es::SharedEpisode &after);

private:
    void list();
    void markShown();
    void showDetail();
    QString episodeText(const Outcome &outcome) const;
    QString settingsText() const;
    void compareEpisodes();

    RunStore &m_store;
    OutcomeTable *m_table;
    QAction *m_open;
    QAction *m_compare;
    QLabel *m_heading;
    QCheckBox *m_listsAll;
    QTreeWidget *m_runs;
    QLabel *m_noRuns;
    QLabel *m_detailHeading;
    QPlainTextEdit *m_detail;
};

} // namespace es
