#pragma once

#include "core/studio/eval/evalmodel.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;
class QTabBar;

namespace es {

class BreakdownView;
class HeatMap;
class Histogram;
class Notice;
class OutcomeTable;
class RunActions;
class ScoreStrip;
class SignalBar;

/// The run on show: how it is getting on, its scores, its charts and its episodes.
class RunView : public QWidget
{
    Q_OBJECT

public:
    RunView(EvalModel &eval, RunActions &actions, OutcomeTable *table);

private:
    QWidget *createResults(RunActions &actions, OutcomeTable *table);
    void showStatus();
    void showScores();
    void showComparison();
    void showChangedFiles();

    EvalModel &m_eval;
    RunStore &m_store;
    QLabel *m_title;
    Notice *m_status;
    QPushButton *m_resume;
    Notice *m_comparison;
    Notice *m_cautions;
    Notice *m_changedFiles;
    ScoreStrip *m_scores;
    SignalBar *m_signal;
    BreakdownView *m_breakdown;
    QTabBar *m_chartTabs;
    Histogram *m_histogram;
    HeatMap *m_heatMap;
    QStackedWidget *m_pages;
};

} // namespace es
