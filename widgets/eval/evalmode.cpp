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
      m_session(studio.eval),
      m_runPage(new QWidget),
      m_inspect(new InspectPage(studio.inspect, commands, createHarnessTabs(1)))
{
    layOutRunPage(studio.policy, commands);
    addWidget(m_runPage);
    addWidget(m_inspect);

    connect(m_form, &RunForm::startWanted, this, &EvalMode::startWanted);
    connect(m_inspect, &InspectPage::startWanted, this, &EvalMode::startWanted);
    const auto approve = [this] { m_session.approve(); };
    connect(&m_session, &EvalModel::asked, this, [this, approve](const QString &size) {
        ui::askToCallModel(this, size, approve, [this] { m_session.preview(); });
    });
    connect(&m_session, &EvalModel::previewed, this,
            [this, approve](const QString &text) { ui::askAfterPreview(this, text, approve); });
    connect(m_inspect, &InspectPage::announced, this, &EvalMode::announced);
    connect(m_inspect, &InspectPage::editWanted, this, &EvalMode::editWanted);
    connect(&m_session, &EvalModel::finished, this, [this] {
        if (!isVisible())
            emit announced(m_session.problem()
                               ? tr("The run has stopped. %1").arg(m_session.problem()->message)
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

void EvalMode::layOutRunPage(PolicyChoice &policy, Commands &commands)
{
    auto *table = new OutcomeTable(m_session.store());
    auto *actions = new RunActions(m_session, commands, m_runPage);
    auto *panel = new RunPanel(m_studio.opener, m_session.store(), table, commands, m_runPage);
    m_form = new RunForm(policy, m_session, commands, m_runPage, createHarnessTabs(0));
    m_runPage->setLayout(
        ui::row({ui::threeColumns("evalColumns", ui::scrollingPanel(m_form),
                                  new RunView(m_session, *actions, table), panel, theme::sidePanelWidth)}));
    for (int index = OutcomeTable::Seed; index < OutcomeTable::Open; ++index) {
        const auto column = static_cast<OutcomeTable::ColumnIndex>(index);
        QAction *sort = commands.add(
            m_runPage, tr("Sort the run's episodes by %1").arg(table->headingOf(column).toLower()), {},
            [table, column] { table->sortBy(column); });
        const auto followColumn = [this, table, column, sort] {
            sort->setEnabled(m_session.store().shown() && !table->isColumnHidden(column));
        };
        connect(&m_session.store(), &RunStore::scored, sort, followColumn);
        followColumn();
    }

    connect(m_form, &RunForm::announced, this, &EvalMode::announced);
    connect(actions, &RunActions::announced, this, &EvalMode::announced);
    connect(panel, &RunPanel::comparisonWanted, this, &EvalMode::comparisonWanted);
}

void EvalMode::start()
{
    if (currentWidget() == m_inspect)
        m_inspect->start();
    else
        m_form->start();
}

bool EvalMode::isBusy() const
{
    return m_session.isBusy() || m_inspect->isBusy();
}

bool EvalMode::reveal(QWidget *home)
{
    if (indexOf(home) >= 0)
        setCurrentWidget(home);
    return indexOf(home) >= 0;
}

void EvalMode::showEvent(QShowEvent * /*event*/)
{
    m_session.store().refresh();
}

} // namespace es
