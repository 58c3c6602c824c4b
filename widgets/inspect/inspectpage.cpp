#include "inspectpage.h"

#include "inspectform.h"
#include "sampleview.h"

#include "core/base/text.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/rowtable.h"

namespace es {

InspectPage::InspectPage(InspectModel &inspect, Commands &commands, QWidget *harnessTabs)
    : m_inspect(inspect),
      m_start(
          commands.add(this, CommandGroup::Evaluate, tr("Run Inspect"), {}, [this] { emit startWanted(); })),
      m_cancel(commands.add(this, CommandGroup::Evaluate, tr("Cancel the Inspect run"),
                            QKeySequence("Ctrl+."), [this] { m_inspect.cancel(); })),
      m_copy(commands.add(this, CommandGroup::Evaluate, tr("Copy the Inspect run as an envctl command"), {},
                          [this] { copyCommand(); })),
      m_open(commands.add(this, CommandGroup::Evaluate, tr("Open an Inspect log"), {},
                          [this] {
                              ui::chooseFileToRead(this, tr("Open an Inspect log"),
                                                   tr("Inspect logs (*.json *.eval)"), {},
                                                   [this](const QString &path) { m_inspect.openLog(path); });
                          })),
      m_form(new InspectForm(m_inspect, commands, this)),
      m_subject(ui::paragraph()),
      m_status(new Notice(tr("Inspect status"))),
      m_metrics(new QGridLayout),
      m_tabs(ui::tabBar(tr("Inspect results"), {tr("Samples"), tr("Earlier logs"), tr("Output")})),
      m_samples(new RowTable(tr("Samples"), std::bind_front(&InspectPage::sampleCell, this))),
      m_logs(new RowTable(tr("Earlier logs"), std::bind_front(&InspectPage::logCell, this),
                          tr("Each run leaves its log here."))),
      m_output(ui::textView(tr("Inspect output"))),
      m_sample(new SampleView)
{
    QSplitter *columns = ui::threeColumns("inspectColumns", createChoicePanel(harnessTabs),
                                          createResultPanel(), m_sample, theme::sidePanelWidth);
    columns->setSizes({theme::sidePanelWidth, theme::widePanelWidth, theme::livePanelWidth});
    setLayout(ui::row({columns}));

    connect(&m_inspect, &InspectModel::asked, this, [this](const QString &size) {
        ui::askToCallModel(this, size, [this] {
            m_output->clear();
            m_inspect.approve();
        });
    });
    connect(m_form, &InspectForm::submitted, m_start, &QAction::trigger);
    connect(m_form, &InspectForm::editWanted, this, &InspectPage::editWanted);
    connect(m_samples, &RowTable::currentRowChanged, this, &InspectPage::showSample);
    connect(m_logs, &QAbstractItemView::activated, this, [this](const QModelIndex &index) {
        m_inspect.openLog(m_inspect.earlierLogs().at(index.row()).path);
    });
    connect(&m_inspect, &InspectModel::logged, m_output, &QPlainTextEdit::appendPlainText);
    connect(&m_inspect, &InspectModel::logChanged, this, &InspectPage::showLog);
    connect(&m_inspect, &InspectModel::changed, this, &InspectPage::refresh);
    connect(&m_inspect, &InspectModel::finished, this, [this] {
        const InspectLog::Metric *metric = m_inspect.log() ? m_inspect.log()->headline() : nullptr;
        if (!isVisible())
            emit announced(tr("Inspect: %1")
                               .arg(m_inspect.problem() ? m_inspect.problem()->message
                                    : metric            ? metric->key + ' ' + metricText(metric->value)
                                                        : tr("done")));
    });
    showLog();
    refresh();
}

void InspectPage::showEvent(QShowEvent * /*event*/)
{
    m_inspect.listLogs();
}

QWidget *InspectPage::createChoicePanel(QWidget *harnessTabs)
{
    m_startButton = ui::button(m_start, tr("Run Inspect"), "primary");
    m_cancelButton = ui::button(m_cancel, tr("Cancel"));

    auto *choices = new QWidget;
    QVBoxLayout *column = ui::panel(choices, "panel");
    ui::add(column, {harnessTabs, ui::spacing(), m_form, ui::spacing(),
                     ui::leftRow({m_startButton, m_cancelButton, ui::button(m_copy, tr("Copy as command"))}),
                     ui::stretch()});
    return ui::scrollingPanel(choices);
}

QWidget *InspectPage::createResultPanel()
{
    constexpr int scoreColumn = 2;
    constexpr int wideColumn = 3 * theme::numberColumnWidth / 2;
    m_subject->setAccessibleName(tr("Inspect run"));
    m_metrics->setHorizontalSpacing(2 * theme::margin);
    m_metrics->setVerticalSpacing(0);
    m_samples->setColumns(
        {{tr("Sample"), wideColumn, false, ui::Tone::Quiet}, {tr("About")}, {tr("Score"), wideColumn, true}});
    m_samples->setTones([this](int row, int column) {
        return column == scoreColumn && m_inspect.log()
                   ? std::optional(toneOfSample(m_inspect.log()->samples.at(row)))
                   : std::nullopt;
    });
    m_logs->setColumns({{tr("When"), wideColumn + theme::gap, false, ui::Tone::Quiet},
                        {tr("Task")},
                        {tr("Model")},
                        {tr("Result"), wideColumn + theme::sectionGap, true}});
    // Nothing is played here, so a click may take the keyboard.
    for (RowTable *table : {m_samples, m_logs})
        table->setFocusPolicy(Qt::StrongFocus);
    m_logs->setToolTip(tr("Enter or a double click opens a log"));
    m_output->setMaximumBlockCount(Job::maxLogLines);
    m_output->setPlaceholderText(tr("What the installer, the environment and the task print shows here."));

    QHBoxLayout *tools = ui::leftRow({m_tabs});
    tools->addWidget(ui::button(m_open, tr("Open log…")));

    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "canvas");
    ui::add(column, {ui::heading(tr("Scores")), m_status, m_metrics, m_subject, tools,
                     ui::growing(ui::tabPages(m_tabs, {m_samples, m_logs, m_output}))});
    return panel;
}

QString InspectPage::sampleCell(int row, int column) const
{
    constexpr qsizetype longestInput = 300;
    const InspectLog *log = m_inspect.log();
    if (!log || row >= std::ssize(log->samples))
        return {};
    const InspectLog::Sample &sample = log->samples[row];
    // A seed's input only repeats its name.
    const bool isSeed = sample.input.compare(sample.id, Qt::CaseInsensitive) == 0 && !sample.scores.empty();
    const QString &about = isSeed ? sample.scores.front().explanation : sample.input;
    return QStringList{log->epochs > 1 ? compose("%1 · %2", sample.id, sample.epoch) : sample.id,
                       about.left(longestInput).simplified(), verdictOfSample(sample)}
        .at(column);
}

QString InspectPage::logCell(int row, int column) const
{
    if (row >= std::ssize(m_inspect.earlierLogs()))
        return {};
    const ListedLog &log = m_inspect.earlierLogs()[row];
    return QStringList{QLocale().toString(log.modified, "d MMM hh:mm"), log.task, log.model.section('/', -1),
                       log.result}
        .at(column);
}

void InspectPage::copyCommand()
{
    const Result<Command> command = m_inspect.command();
    if (command)
        ui::copyText(command->line());
    emit announced(command ? tr("Copied the envctl command") : command.error().summary());
}

void InspectPage::showLog()
{
    constexpr int metricsInARow = 3;
    constexpr int mostMetrics = 4 * metricsInARow;
    const InspectLog *log = m_inspect.log();
    ui::clearLayout(m_metrics);
    m_samples->setRowCount(0);
    m_subject->setVisible(log != nullptr);
    if (!log)
        return showSample();

    const int shown = std::min(mostMetrics, static_cast<int>(log->metrics.size()));
    for (int index = 0; index < shown; ++index) {
        const InspectLog::Metric &metric = log->metrics[index];
        QLabel *value = ui::label(metricText(metric.value), ui::Tone::Normal, theme::Font::Figure);
        value->setAccessibleName(tr("Score %1").arg(metric.key));
        const int row = 2 * (index / metricsInARow);
        m_metrics->addWidget(value, row, index % metricsInARow);
        m_metrics->addWidget(ui::label(shortened(metric.key, 24), ui::Tone::Quiet), row + 1,
                             index % metricsInARow);
    }
    m_metrics->setColumnStretch(metricsInARow, 1);
    QStringList facts{log->task, log->model, counted(std::ssize(log->samples), "sample")};
    if (log->tokens > 0)
        facts.append(counted(log->tokens, "token"));
    for (auto metric = log->metrics.begin() + shown; metric != log->metrics.end(); ++metric)
        facts.append(metric->key + ' ' + metricText(metric->value));
    m_subject->setText(shortened(facts.join(" · "), 600));
    m_subject->setToolTip(ui::plainToolTip(log->path));

    m_tabs->setCurrentIndex(0);
    m_samples->setRowCount(static_cast<int>(log->samples.size()));
    const auto worst = std::ranges::find(log->samples, ui::Tone::Bad, toneOfSample);
    m_samples->selectRow(worst == log->samples.end() ? 0 : static_cast<int>(worst - log->samples.begin()));
    showSample();
}

void InspectPage::showSample()
{
    const InspectLog *log = m_inspect.log();
    const int row = m_samples->currentIndex().row();
    m_sample->display(log && row >= 0 && row < std::ssize(log->samples) ? &log->samples[row] : nullptr);
}

void InspectPage::refresh()
{
    const InspectLog *log = m_inspect.log();
    m_start->setEnabled(!isBusy());
    m_open->setEnabled(!isBusy());
    m_cancel->setEnabled(isBusy());
    m_startButton->setVisible(!isBusy());
    m_cancelButton->setVisible(isBusy());
    m_logs->setRowCount(static_cast<int>(m_inspect.earlierLogs().size()));
    m_samples->setEmptyText(log ? tr("This log has no samples.")
                                : tr("The samples show here once a run has ended."));
    if (isBusy())
        m_status->display(ui::Tone::Quiet, m_inspect.activity() + "…");
    else if (m_inspect.problem())
        m_status->display(m_inspect.problem());
    else if (!log)
        m_status->display(ui::Tone::Quiet, tr("Not run yet."),
                          tr("Name a model and run Inspect. It is installed the first time."));
    else if (const QStringList warnings = log->warnings(); !warnings.isEmpty())
        m_status->display(ui::Tone::Warning, warnings.join(' '));
    else
        m_status->display(std::nullopt);
}

} // namespace es
