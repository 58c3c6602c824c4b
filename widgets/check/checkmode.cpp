#include "checkmode.h"

#include "checklist.h"
#include "findingview.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/check/reportformats.h"
#include "core/studio/target/trustterms.h"

#include <QDir>
#include <QRegularExpressionValidator>
#include <QStandardItemModel>

namespace es {
namespace {

/// The row of the list of levels that follows those of CheckLevel.
constexpr int auditRow = 3;

} // namespace

CheckMode::CheckMode(CheckModel &check, Opener &opener, Commands &commands, QAction *start, QAction *goHome,
                     QAction *trust)
    : m_openTarget(check.openTarget()),
      m_check(check),
      m_cancel(commands.add(this, CommandGroup::Check, tr("Cancel the check"), QKeySequence("Ctrl+."),
                            [this] { m_check.cancel(); })),
      m_copy(commands.add(this, CommandGroup::Check, tr("Copy the check as an envctl command"), {},
                          [this] {
                              ui::copyText(m_check.command().line());
                              emit announced(tr("Copied the envctl command"));
                          })),
      m_export(commands.add(this, CommandGroup::Export, tr("Export the check's report as HTML…"), {},
                            [this] { exportReport(); })),
      m_allowProbes(commands.add(this, CommandGroup::Check, tr("Play the probes that cost money"), {},
                                 [this] { m_check.answer(true); })),
      m_refuseProbes(commands.add(this, CommandGroup::Check, tr("Leave out the probes that cost money"), {},
                                  [this] { m_check.answer(false); })),
      m_levels(ui::comboBox(tr("Check level"), tr("How much is checked"))),
      m_seed(ui::lineEdit(tr("Check seed"), "0",
                          tr("The same seed samples the same episodes. Try another to see more"))),
      m_verdict(new Notice(tr("Check verdict"))),
      m_list(new CheckList),
      m_finding(new FindingView(opener, check, commands, this))
{
    addWidget(ui::emptyState(tr("Nothing is open"), tr("Open a project, a built-in or a URL to check it."),
                             {ui::button(goHome)}));
    QSplitter *columns = ui::splitter("checkPanes", Qt::Horizontal,
                                      {createListPanel(start, trust), ui::scrollingPanel(m_finding)});
    columns->setStretchFactor(1, 1);
    columns->setSizes({theme::livePanelWidth, theme::windowWidth - theme::livePanelWidth});
    addWidget(columns);

    connect(m_levels, &QComboBox::currentIndexChanged, this, [this](int row) {
        if (row == auditRow)
            m_check.chooseAudit();
        else
            m_check.setLevel(static_cast<CheckLevel>(row));
    });
    connect(m_seed, &QLineEdit::textChanged, this,
            [this](const QString &seed) { m_check.setSeed(seed.toUInt()); });
    connect(m_seed, &QLineEdit::returnPressed, start, &QAction::trigger);
    connect(m_list, &CheckList::chosen, this, [this] { m_finding->display(m_list->current()); });
    connect(m_list, &QAbstractItemView::activated, m_finding, &FindingView::activate);
    connect(m_finding, &FindingView::announced, this, &CheckMode::announced);
    connect(&check, &CheckModel::changed, this, &CheckMode::refresh);
    connect(&check, &CheckModel::finished, this, [this] {
        m_list->selectWorst();
        if (isVisible())
            m_list->setFocus();
        else
            emit announced(tr("Check: %1").arg(m_check.report().summary()));
    });
    const auto refreshIfVisible = [this] {
        if (isVisible())
            showVerdict();
    };
    ui::connectEach(&m_openTarget, this, refreshIfVisible, &OpenTarget::statusChanged,
                    &OpenTarget::activityChanged, &OpenTarget::projectChanged);
    refresh();
}

void CheckMode::showEvent(QShowEvent *event)
{
    if (event->spontaneous())
        return;
    m_check.readFilesSoon();
    refresh();
}

QWidget *CheckMode::createListPanel(QAction *start, QAction *trust)
{
    m_levels->addItems({tr("Static: the files"), tr("Runtime: files and protocol"),
                        tr("Semantic: all, on a sample of tasks"), tr("Audit: rewards, on every task")});
    m_levels->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_seed->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,6}"), m_seed));
    m_seed->setFixedWidth(theme::numberColumnWidth);
    m_startButton = ui::button(start, tr("Check"), "primary");
    m_cancelButton = ui::button(m_cancel, tr("Cancel"));
    m_trustButton = m_verdict->addButtonBelow(ui::button(trust, tr("Trust the project")));
    m_verdict->addButtonsBelow({ui::buttonWhileEnabled(m_allowProbes, tr("Play the probes")),
                                ui::buttonWhileEnabled(m_refuseProbes, tr("Leave them out"))});
    QHBoxLayout *starting = ui::row({m_levels, m_startButton, m_cancelButton});
    starting->setStretch(0, 1);
    QHBoxLayout *tools = ui::row({ui::label(tr("Seed"), ui::Tone::Quiet), m_seed});
    ui::add(tools,
            {ui::stretch(1), ui::button(m_copy, tr("Copy as command")), ui::button(m_export, tr("Export…"))});

    auto *panel = new QWidget;
    ui::add(ui::panel(panel, "panel"), {starting, m_verdict, ui::growing(m_list), tools});
    return panel;
}

void CheckMode::exportReport()
{
    const CheckReport report = m_check.currentReport();
    ui::chooseFileToWrite(
        this, tr("Export the report"), tr("Web page (*.html)"),
        QDir::home().filePath(compose("%1-check.html", report.name)), [this, report](const QString &path) {
            const Result<> written = writeFile(path, reportAsHtml(report));
            emit announced(written ? tr("Exported the report to %1").arg(path) : written.error().summary());
        });
}

QString CheckMode::stepsAdvice() const
{
    return m_openTarget.target()->isShared()
               ? tr("The steps are real actions on that server, and Play's session is closed first.")
           : m_openTarget.project() && m_openTarget.project()->hasCode()
               ? tr("The steps are real actions, taken on a private copy of the project's files.")
               : tr("The steps are real actions, taken on a second copy of the environment.");
}

QString CheckMode::levelAdvice() const
{
    const QString where = stepsAdvice();
    if (m_check.isAudit())
        return tr("Plays the reference and some thirty wrong answers on every task, and compares the tasks. "
                  "%1")
            .arg(where);
    switch (m_check.level()) {
    case CheckLevel::Static:
        return tr("Reads the files, and runs none of them. This also follows each save.");
    case CheckLevel::Runtime:
        return tr("Also tries each route, the socket and the client, with a few steps. %1").arg(where);
    case CheckLevel::Semantic:
        return tr("Also plays %1 and wrong answers to a few tasks, and looks for what would waste a training "
                  "run. %2")
            .arg(counted(CheckRequest().steps, "sampled action"), where);
    }
    return {};
}

void CheckMode::refresh()
{
    const std::optional<Target> &target = m_openTarget.target();
    const bool isBusy = m_check.isBusy();
    setCurrentIndex(target ? 1 : 0);
    m_cancel->setEnabled(isBusy);
    m_copy->setEnabled(target.has_value());
    m_export->setEnabled(!isBusy && !m_check.isOutdated() && !m_check.report().results.empty());
    m_allowProbes->setEnabled(!m_check.question().isEmpty());
    m_refuseProbes->setEnabled(!m_check.question().isEmpty());
    if (!target)
        return;
    const QSignalBlocker blocker(m_levels);
    qobject_cast<QStandardItemModel *>(m_levels->model())->item(0)->setEnabled(target->isEditable());
    m_levels->setCurrentIndex(m_check.isAudit() ? auditRow : static_cast<int>(m_check.level()));
    m_levels->setToolTip(ui::plainToolTip(levelAdvice()));
    // In this order, the keyboard goes from Check to Cancel.
    m_cancelButton->setVisible(isBusy);
    m_startButton->setVisible(!isBusy);

    m_list->setReport(m_check.report(), m_check.isOutdated());
    showVerdict();
}

void CheckMode::showVerdict()
{
    const CheckReport &report = m_check.report();
    const bool isUntrusted = m_openTarget.status() == OpenTarget::Status::Untrusted;
    m_trustButton->setVisible(isUntrusted && !m_check.isBusy());
    const ui::Tone tone =
        !report.passes()       ? ui::Tone::Bad
        : !report.passes(true) ? ui::Tone::Warning
        : m_check.hasRun() && !m_check.isOutdated() && !isUntrusted && !report.isGraderUntested()
            ? ui::Tone::Good
            : ui::Tone::Quiet;
    if (!m_check.question().isEmpty())
        m_verdict->display(ui::Tone::Warning, tr("Shall the probes be played?"), m_check.question());
    else if (m_check.isBusy())
        m_verdict->display(ui::Tone::Quiet,
                           (m_check.activity().isEmpty() ? tr("Checking") : m_check.activity()) + "…",
                           report.summary());
    else if (m_check.problem())
        m_verdict->display(m_check.problem());
    else if (report.results.empty())
        m_verdict->display(ui::Tone::Quiet, tr("Not checked yet."), tr("Press F7. %1").arg(levelAdvice()));
    else if (isUntrusted)
        m_verdict->display(
            tone, report.summary(),
            tr("Only its files are read until you trust the project. %1").arg(trustTerms(m_openTarget)));
    else if (!m_check.hasRun())
        m_verdict->display(
            tone, report.summary(),
            tr("Only the files have been checked. Press F7 to run and play it too.\n%1").arg(stepsAdvice()));
    else if (m_check.isOutdated())
        m_verdict->display(tone, report.summary(),
                           tr("Files have changed since this check. Press F7 to check again."));
    else
        m_verdict->display(tone, report.verdict(),
                           compose("%1. %2", report.summary(), report.coverage()).trimmed());
}

} // namespace es
