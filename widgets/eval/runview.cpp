#include "runview.h"

#include "core/base/text.h"
#include "core/eval/runreport.h"
#include "heatmap.h"
#include "histogram.h"
#include "outcometable.h"
#include "runactions.h"
#include "scorestrip.h"
#include "widgets/controls/notice.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace es {

namespace {

enum RunViewPage { NoRunPage, ResultsPage, NoTargetPage };

} // namespace

RunView::RunView(EvalModel &eval, RunActions &actions, OutcomeTable *table)
    : m_eval(eval),
      m_store(eval.store()),
      m_title(ui::heading({})),
      m_status(new Notice(tr("Run status"))),
      m_resume(m_status->addButton(ui::button(actions.resume(), tr("Resume")))),
      m_comparison(new Notice(tr("Run comparison"))),
      m_cautions(new Notice(tr("Run cautions"))),
      m_scores(new ScoreStrip(actions.setSuccess())),
      m_chartTabs(ui::tabBar(tr("Chart"), {tr("Returns"), tr("Heat map")})),
      m_histogram(new Histogram),
      m_heatMap(new HeatMap),
      m_pages(new QStackedWidget)
{
    m_title->setAccessibleName(tr("Run title"));
    m_comparison->addButton(ui::button(actions.stopComparing(), tr("Close")));
    m_pages->addWidget(ui::emptyState(tr("Can it be solved? Did training help?"),
                                      tr("Choose a policy, and press F9 to score it."), {}));
    m_pages->addWidget(createResults(actions, table));
    m_pages->addWidget(ui::emptyState(tr("Nothing is open"),
                                      tr("Open a project, a built-in or a URL to evaluate on it."), {}));
    QVBoxLayout *column = ui::panel(this, "canvas");
    ui::add(column, {m_title, m_status, ui::growing(m_pages)});

    connect(&eval, &EvalModel::changed, this, &RunView::showStatus);
    connect(&m_store, &RunStore::scored, this, &RunView::showScores);
    showScores();
}

QWidget *RunView::createResults(RunActions &actions, OutcomeTable *table)
{
    QStackedWidget *charts = ui::tabPages(m_chartTabs, {m_histogram, m_heatMap});
    charts->setMinimumHeight(4 * theme::rowHeight);
    QSplitter *rows = ui::splitter("evalRows", Qt::Vertical, {charts, table});
    rows->setSizes({theme::cardHeight, theme::cardHeight});
    QHBoxLayout *tools = ui::row({m_chartTabs, actions.createCompareButton(), actions.createExportButton(),
                                  actions.createMoreButton()});
    tools->insertStretch(1);

    auto *results = new QWidget;
    QVBoxLayout *column = ui::column(results);
    ui::add(column, {ui::spacing(theme::unit), m_scores, m_comparison, m_cautions, tools, ui::growing(rows)});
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
    m_chartTabs->setTabVisible(1, run->scene().has_value());
    if (run->scene())
        m_heatMap->setRun(run, scores.episodes - scores.errors);
    else
        m_chartTabs->setCurrentIndex(0);

    const RunComparison &comparison = m_store.comparison();
    if (m_store.baseline()) {
        m_comparison->display(
            comparison.verdict == RunComparison::Verdict::Better    ? ui::Tone::Good
            : comparison.verdict == RunComparison::Verdict::Worse   ? ui::Tone::Bad
            : comparison.verdict == RunComparison::Verdict::Unknown ? ui::Tone::Warning
                                                                    : ui::Tone::Quiet,
            comparison.verdictText(),
            tr("Against %1. %2")
                .arg(shortened(m_store.baseline()->header().caption(), 60), comparison.tally()));
    } else {
        m_comparison->display(std::nullopt);
    }
    QStringList cautions = comparison.warnings + cautionsOf(*run, scores);
    cautions.removeDuplicates();
    if (cautions.isEmpty())
        m_cautions->display(std::nullopt);
    else
        m_cautions->display(ui::Tone::Warning, cautions.first(), cautions.mid(1).join('\n'));
}

} // namespace es
