#include "evalmode.h"

#include "outcometable.h"
#include "runactions.h"
#include "runform.h"
#include "runpanel.h"
#include "runview.h"
#include "widgets/controls/dialogs.h"
#include "widgets/inspect/inspectpage.h"

#include <QShowEvent>
#include <QTabBar>

namespace es {

EvalMode::EvalMode(Studio &studio, Commands &commands)
    : m_studio(studio),
      m_eval(studio.eval),
      m_runPage(new QWidget),
      m_inspectPage(new InspectPage(studio.inspect, commands, createHarnessTabs(1)))
{
    layOutRunPage(commands);
    addWidget(m_runPage);
    addWidget(m_inspectPage);

    connect(m_form, &RunForm::startWanted, this, &EvalMode::startWanted);
    connect(m_inspectPage, &InspectPage::startWanted, this, &EvalMode::startWanted);
    const auto approve = [this] { m_eval.approve(); };
    connect(&m_eval, &EvalModel::asked, this, [this, approve](const QString &size) {
        ui::askToCallModel(this, size, approve, [this] { m_eval.preview(); });
    });
    connect(&m_eval, &EvalModel::previewed, this,
            [this, approve](const QString &text) { ui::askAfterPreview(this, text, approve); });
    connect(m_inspectPage, &InspectPage::announced, this, &EvalMode::announced);
    connect(m_inspectPage, &InspectPage::editWanted, this, &EvalMode::editWanted);
    connect(&m_eval, &EvalModel::finished, this, [this] {
        if (!isVisible())
            emit announced(m_eval.problem() ? tr("The run has stopped. %1").arg(m_eval.problem()->message)
                                            : tr("The run has ended"));
    });
}

QTabBar *EvalMode::createHarnessTabs(int page)
{
    QTabBar *tabs = ui::tabBar(tr("Harness"), {tr("Policy"), tr("Inspect AI")});
    tabs->setCurrentIndex(page);
    // Each page has tabs of its own, which always show that page as chosen.
    connect(tabs, &QTabBar::currentChanged, this, [this, tabs, page](int chosen) {
        const bool hadFocus = tabs->hasFocus();
        const QSignalBlocker blocker(tabs);
        tabs->setCurrentIndex(page);
        setCurrentIndex(chosen);
        if (hadFocus)
            currentWidget()->findChild<QTabBar *>(tabs->objectName())->setFocus();
    });
    tabs->setObjectName("harnessTabs");
    return tabs;
}

void EvalMode::layOutRunPage(Commands &commands)
{
    auto *table = new OutcomeTable(m_eval.store());
    auto *actions = new RunActions(m_eval, commands, m_runPage);
    auto *panel = new RunPanel(m_studio.rollouts, m_eval.store(), table, commands, m_runPage);
    m_form = new RunForm(m_studio.policy, m_studio.tasks, m_eval, commands, m_runPage, createHarnessTabs(0));
    m_runPage->setLayout(
        ui::row({ui::threeColumns("evalColumns", ui::scrollingPanel(m_form),
                                  new RunView(m_eval, *actions, table), panel, theme::sidePanelWidth)}));
    for (int index = OutcomeTable::Seed; index < OutcomeTable::Open; ++index) {
        const auto column = static_cast<OutcomeTable::ColumnIndex>(index);
        QAction *sort =
            commands.add(m_runPage, CommandGroup::Sorting,
                         tr("Sort the run's episodes by %1").arg(table->headingOf(column).toLower()), {},
                         [table, column] { table->sortBy(column); });
        const auto followColumn = [this, table, column, sort] {
            sort->setEnabled(m_eval.store().shown() && !table->isColumnHidden(column));
        };
        connect(&m_eval.store(), &RunStore::scored, sort, followColumn);
        followColumn();
    }

    connect(m_form, &RunForm::announced, this, &EvalMode::announced);
    connect(actions, &RunActions::announced, this, &EvalMode::announced);
    connect(panel, &RunPanel::comparisonWanted, this, &EvalMode::comparisonWanted);
}

void EvalMode::start()
{
    if (currentWidget() == m_inspectPage)
        m_studio.inspect.start();
    else
        m_form->start();
}

bool EvalMode::isBusy() const
{
    return m_eval.isBusy() || m_inspectPage->isBusy();
}

bool EvalMode::reveal(QWidget *home)
{
    if (indexOf(home) >= 0)
        setCurrentWidget(home);
    return indexOf(home) >= 0;
}

void EvalMode::showEvent(QShowEvent * /*event*/)
{
    m_eval.store().refresh();
}

} // namespace es
