#include "checkmode.h"

#include "checklist.h"
#include "findingview.h"

#include "core/base/text.h"
#include "core/studio/target/trustterms.h"

#include <QRegularExpressionValidator>

namespace es {

CheckMode::CheckMode(CheckModel &check, Opener &opener, Commands &commands, QAction *start, QAction *goHome,
                     QAction *trust)
    : m_openTarget(check.openTarget()),
      m_check(check),
      m_cancel(
          commands.add(this, tr("Cancel the check"), QKeySequence("Ctrl+."), [this] { m_check.cancel(); })),
      m_copy(commands.add(this, tr("Copy the check as an envctl command"), {},
                          [this] {
                              ui::copyText(m_check.command().line());
                              emit announced(tr("Copied the envctl command"));
                          })),
      m_levels(ui::tabBar(tr("Check level"), {tr("Static"), tr("Runtime"), tr("Semantic")})),
      m_levelAdvice(ui::paragraph()),
      m_seed(ui::lineEdit(tr("Check seed"), "0",
                          tr("The same seed samples the same episodes. Try another to see more"))),
      m_waysHeading(ui::heading(tr("Deployment modes"))),
      m_ways(ui::paragraph()),
      m_verdict(new Notice(tr("Check verdict"))),
      m_list(new CheckList),
      m_finding(new FindingView(opener, check, commands, this))
{
    addWidget(ui::emptyState(tr("Nothing is open"), tr("Open a project, a built-in or a URL to check it."),
                             {ui::button(goHome)}));
    QSplitter *columns = ui::threeColumns("checkColumns", createChoicePanel(start), createResultPanel(trust),
                                          m_finding, theme::sidePanelWidth);
    columns->setSizes({theme::sidePanelWidth, theme::widePanelWidth, theme::planPanelWidth});
    addWidget(columns);

    connect(m_levels, &QTabBar::currentChanged, this,
            [this](int index) { m_check.setLevel(static_cast<CheckLevel>(index)); });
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

QWidget *CheckMode::createChoicePanel(QAction *start)
{
    m_seed->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,6}"), m_seed));
    m_ways->setAccessibleName(tr("Deployment modes"));
    m_startButton = ui::button(start, tr("Check"), "primary");
    m_cancelButton = ui::button(m_cancel, tr("Cancel"));

    auto *choices = new QWidget;
    QVBoxLayout *column = ui::panel(choices, "panel");
    ui::add(column, {ui::heading(tr("Level")), m_levels, m_levelAdvice, ui::spacing(),
                     ui::label(tr("Seed"), ui::Tone::Quiet), m_seed, ui::spacing(),
                     ui::leftRow({m_startButton, m_cancelButton, ui::button(m_copy, tr("Copy as command"))}),
                     ui::spacing(theme::margin), m_waysHeading, m_ways, ui::stretch()});
    return ui::scrollingPanel(choices);
}

QWidget *CheckMode::createResultPanel(QAction *trust)
{
    m_trustButton = m_verdict->addButton(ui::button(trust, tr("Trust the project")));
    auto *panel = new QWidget;
    QVBoxLayout *column = ui::panel(panel, "canvas");
    ui::add(column, {ui::heading(tr("Checks")), m_verdict, ui::growing(m_list)});
    return panel;
}

QString CheckMode::levelAdvice() const
{
    const QString where =
        m_openTarget.target()->isShared()
            ? tr("The steps are real actions on that server, and Play's session is closed first.")
        : m_openTarget.project() && m_openTarget.project()->hasCode()
            ? tr("The steps are real actions, taken on a private copy of the project's files.")
            : tr("The steps are real actions, taken on a second copy of the environment.");
    switch (m_check.level()) {
    case CheckLevel::Static:
        return tr("Reads the files, and runs none of them. This also follows each save.");
    case CheckLevel::Runtime:
        return tr("Also tries each route, the socket and the client, with a few steps. %1").arg(where);
    case CheckLevel::Semantic:
        return tr("Also plays %1, and looks for what would waste a training run. %2")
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
    if (!target)
        return;
    const QSignalBlocker blocker(m_levels);
    m_levels->setTabEnabled(0, target->isEditable());
    m_levels->setCurrentIndex(static_cast<int>(m_check.level()));
    m_levelAdvice->setText(levelAdvice());
    // In this order, the keyboard goes from Check to Cancel.
    m_cancelButton->setVisible(isBusy);
    m_startButton->setVisible(!isBusy);

    const QMap<QString, QString> titles{{"docker", tr("Ship, as an image or a Space")},
                                        {"openenv_push", "openenv push"},
                                        {"python_module", tr("As a module, with python -m")},
                                        {"uv_run", "uv run server"}};
    QStringList ways;
    for (const auto &[name, obstacle] : m_check.report().deployments.asKeyValueRange())
        ways.append(obstacle.isEmpty() ? "✓  " + titles.value(name)
                                       : compose("✕  %1: %2", titles.value(name), obstacle));
    m_ways->setText(ways.join('\n'));
    m_waysHeading->setVisible(!ways.isEmpty());
    m_list->setReport(m_check.report(), m_check.isOutdated());
    showVerdict();
}

void CheckMode::showVerdict()
{
    const CheckReport &report = m_check.report();
    const bool isUntrusted = m_openTarget.status() == OpenTarget::Status::Untrusted;
    m_trustButton->setVisible(isUntrusted && !m_check.isBusy());
    const ui::Tone tone = !report.passes()                                            ? ui::Tone::Bad
                          : !report.passes(true)                                      ? ui::Tone::Warning
                          : m_check.hasRun() && !m_check.isOutdated() && !isUntrusted ? ui::Tone::Good
                                                                                      : ui::Tone::Quiet;
    if (m_check.isBusy())
        m_verdict->display(ui::Tone::Quiet,
                           (m_check.activity().isEmpty() ? tr("Checking") : m_check.activity()) + "…",
                           report.summary());
    else if (m_check.problem())
        m_verdict->display(m_check.problem());
    else if (report.results.empty())
        m_verdict->display(ui::Tone::Quiet, tr("Not checked yet."), tr("Press F7. It takes a few seconds."));
    else if (isUntrusted)
        m_verdict->display(
            tone, report.summary(),
            tr("Only its files are read until you trust the project. %1").arg(trustTerms(m_openTarget)));
    else if (!m_check.hasRun())
        m_verdict->display(tone, report.summary(),
                           tr("Only the files have been checked. Press F7 to run and play it too."));
    else
        m_verdict->display(tone, report.summary(),
                           m_check.isOutdated()
                               ? tr("Files have changed since this check. Press F7 to check again.")
                               : QStringList(report.notes + QStringList(report.changedFiles.summary()))
                                     .join('\n')
                                     .trimmed());
}

} // namespace es
