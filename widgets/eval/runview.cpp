#include "runview.h"

#include "breakdownview.h"
#include "core/base/text.h"
#include "core/eval/regradereport.h"
#include "core/eval/runreport.h"
#include "heatmap.h"
#include "histogram.h"
#include "outcometable.h"
#include "runactions.h"
#include "scorestrip.h"
#include "signalbar.h"
#include "tasktable.h"
#include "widgets/controls/notice.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace es {

namespace {

enum RunViewPage { NoRunPage, ResultsPage, NoTargetPage };
enum RunViewTab { ReturnsTab, HeatMapTab, TasksTab, BreakdownTab };

} // namespace

RunView::RunView(EvalModel &eval, RunActions &actions, OutcomeTable *table)
    : m_eval(eval),
      m_store(eval.store()),
      m_title(ui::heading({})),
      m_status(new Notice(tr("Run status"))),
      m_resume(m_status->addButton(ui::button(actions.resume(), tr("Resume")))),
      m_comparison(new Notice(tr("Run comparison"))),
      m_cautions(new Notice(tr("Run cautions"))),
      m_changedFiles(new Notice(tr("Since this run"))),
      m_scores(new ScoreStrip(actions.setSuccess())),
      m_signal(new SignalBar),
      m_breakdown(new BreakdownView(m_store)),
      m_chartTabs(ui::tabBar(tr("Chart"), {tr("Returns"), tr("Heat map"), tr("Tasks"), tr("By field")})),
      m_histogram(new Histogram),
      m_heatMap(new HeatMap),
      m_pages(new QStackedWidget)
{
    m_title->setAccessibleName(tr("Run title"));
    m_comparison->addButton(ui::button(actions.stopComparing(), tr("Close")));
    m_changedFiles->addButton(ui::button(actions.regrade(), tr("Regrade")));
    m_pages->addWidget(ui::emptyState(tr("Can it be solved? Did training help?"),
                                      tr("Choose a policy, and press F9 to score it."), {}));
    m_pages->addWidget(createResults(actions, table));
    m_pages->addWidget(ui::emptyState(tr("Nothing is open"),
                                      tr("Open a project, a built-in or a URL to evaluate on it."), {}));
    QVBoxLayout *column = ui::panel(this, "canvas");
    ui::add(column, {m_title, m_status, ui::growing(m_pages)});

    connect(&eval, &EvalModel::changed, this, &RunView::showStatus);
    connect(&m_store, &RunStore::scored, this, &RunView::showScores);
    connect(&m_store, &RunStore::changedFilesFound, this, &RunView::showChangedFiles);
    connect(&m_store, &RunStore::shownReplaced, this, [this] {
        const bool isByTask = m_store.shown() && m_store.shown()->settings().isByTask();
        m_chartTabs->setTabVisible(TasksTab, isByTask);
        m_chartTabs->setTabVisible(BreakdownTab, m_breakdown->hasFields());
        if (isByTask || m_chartTabs->currentIndex() >= TasksTab)
            m_chartTabs->setCurrentIndex(isByTask ? TasksTab : ReturnsTab);
    });
    showScores();
}

QWidget *RunView::createResults(RunActions &actions, OutcomeTable *table)
{
    auto *tasks = new TaskTable(m_store);
    connect(tasks, &TaskTable::taskChosen, table, &OutcomeTable::selectEpisode);
    QStackedWidget *charts = ui::tabPages(m_chartTabs, {m_histogram, m_heatMap, tasks, m_breakdown});
    charts->setMinimumHeight(4 * theme::rowHeight);
    QSplitter *rows = ui::splitter("evalRows", Qt::Vertical, {charts, table});
    rows->setSizes({theme::cardHeight, theme::cardHeight});
    QHBoxLayout *tools = ui::row({m_chartTabs, actions.createCompareButton(), actions.createExportButton(),
                                  actions.createMoreButton()});
    tools->insertStretch(1);

    auto *results = new QWidget;
    QVBoxLayout *column = ui::column(results);
    ui::add(column, {ui::spacing(theme::unit), m_scores, m_signal, m_changedFiles, m_comparison, m_cautions,
                     tools, ui::growing(rows)});
    return results;
}

void RunView::showStatus()
{
    const SharedRun &run = m_store.shown();
    const EvalJob *job = m_eval.job();
    const bool lacksEpisodes = run && !m_eval.isBusy() && !m_store.scores().isComplete;
    const std::optional<Error> &problem = m_eval.problem();
    m_pages->setCurrentIndex(run ? ResultsPage : m_eval.hasTarget() ? NoRunPage : NoTargetPage);
    m_resume->setVisible(lacksEpisodes);
    if (problem && problem->code != ErrorCode::Cancelled) {
        m_status->display(problem);
    } else if (m_eval.isBusy()) {
        const QString activity = !job                                     ? tr("Reading the key")
                                 : job->state() == Job::State::Cancelling ? tr("Stopping")
                                 : job->activity().isEmpty()              ? job->progressText()
                                                                          : job->activity();
        m_status->display(ui::Tone::Quiet, activity + "…", job ? shortened(job->remark(), 200) : QString());
    } else if (lacksEpisodes) {
        const bool hasAll = m_store.scores().episodes >= run->settings().episodes;
        m_status->display(ui::Tone::Warning,
                          hasAll ? tr("Some episodes lost their connection, and can be played again.")
                                 : tr("This run has %1 of its %2.")
                                       .arg(m_store.scores().episodes)
                                       .arg(counted(run->settings().episodes, "episode")));
    } else {
        m_status->display(std::nullopt);
    }
}

void RunView::showScores()
{
    const SharedRun &run = m_store.shown();
    const Scores &scores = m_store.scores();
    m_title->setVisible(run != nullptr);
    showStatus();
    if (!run)
        return;
    m_title->setText(tr("%1 on %2")
                         .arg(shortened(run->header().caption(), 60), run->header().environment.title)
                         .toUpper());
    m_scores->setScores(scores, run->settings());
    if (m_store.baseline())
        m_histogram->setPairs(m_store.comparison(), m_store.baseline()->header().caption(),
                              run->header().caption());
    else
        m_histogram->setReturns(scores.returns, {});
    m_signal->setScores(scores.tasks);
    if (run->scene())
        m_heatMap->setRun(run, scores.episodes - scores.errors);
    else if (m_chartTabs->currentIndex() == HeatMapTab)
        m_chartTabs->setCurrentIndex(ReturnsTab);
    m_chartTabs->setTabVisible(HeatMapTab, run->scene().has_value());
    showComparison();
    QStringList cautions = m_store.comparison().warnings + cautionsOf(*run, scores);
    cautions.removeDuplicates();
    if (cautions.isEmpty())
        m_cautions->display(std::nullopt);
    else
        m_cautions->display(ui::Tone::Warning, cautions.first(), cautions.mid(1).join('\n'));
}

void RunView::showChangedFiles()
{
    if (m_store.changedFiles().isEmpty())
        return m_changedFiles->display(std::nullopt);
    m_changedFiles->display(
        ui::Tone::Warning,
        tr("%1 changed since this run.").arg(shortened(m_store.changedFiles().join(", "), 200)),
        tr("Regrade scores the same actions with today's code, and calls no model."));
}

void RunView::showComparison()
{
    const RunComparison &comparison = m_store.comparison();
    if (m_store.baseline() && comparison.verdict == RunComparison::Verdict::Regraded) {
        m_comparison->display(ui::Tone::Quiet,
                              RegradeReport::of(*m_store.baseline(), *m_store.shown()).summary(),
                              comparison.verdictText());
    } else if (m_store.baseline()) {
        m_comparison->display(comparison.verdict == RunComparison::Verdict::Better    ? ui::Tone::Good
                              : comparison.verdict == RunComparison::Verdict::Worse   ? ui::Tone::Bad
                              : comparison.verdict == RunComparison::Verdict::Unknown ? ui::Tone::Warning
                                                                                      : ui::Tone::Quiet,
                              comparison.verdictText(),
                              tr("Against %1. %2 %3")
                                  .arg(shortened(m_store.baseline()->header().caption(), 60),
                                       comparison.tally(), comparison.fixedAndRegressedText())
                                  .trimmed());
    } else {
        m_comparison->display(std::nullopt);
    }
}

} // namespace es
