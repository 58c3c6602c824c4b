#include "breakdownview.h"

#include "core/base/text.h"
#include "core/eval/taskreport.h"
#include "widgets/controls/rowtable.h"

namespace es {

BreakdownView::BreakdownView(RunStore &store)
    : m_store(store),
      m_fields(ui::comboBox(tr("Field of the tasks"), tr("The field whose values group the tasks"))),
      m_table(new RowTable(tr("Scores by field"),
                           [this](int row, int column) { return m_cells.value(row).value(column); }))
{
    m_fields->setMinimumWidth(theme::narrowestPanel);
    ui::add(ui::column(this), {ui::leftRow({m_fields}), ui::growing(m_table)});
    connect(&store, &RunStore::shownReplaced, this, &BreakdownView::listFields);
    connect(&store, &RunStore::scored, this, &BreakdownView::showRows);
    connect(m_fields, &QComboBox::currentIndexChanged, this, &BreakdownView::showRows);
}

bool BreakdownView::hasFields() const
{
    return m_fields->count() > 0;
}

void BreakdownView::listFields()
{
    const QString chosen = hasFields() ? m_fields->currentText() : QString("difficulty");
    const QSignalBlocker blocker(m_fields);
    m_fields->clear();
    m_fields->addItems(m_store.shown() ? TaskBreakdown::fieldsOf(*m_store.shown()) : QStringList());
    m_fields->setCurrentText(chosen);
}

void BreakdownView::showRows()
{
    if (!hasFields())
        return;
    const Scores &scores = m_store.scores();
    m_cells =
        mapped<QList<QStringList>>(TaskBreakdown::by(m_fields->currentText(), *m_store.shown(), scores)
                                       .value_or(std::vector<TaskBreakdown>()),
                                   [&](const TaskBreakdown &row) { return breakdownCells(row, scores); });
    std::vector<RowTable::Column> columns{{m_fields->currentText()}};
    for (const QString &heading : breakdownHeadings(scores))
        columns.push_back({heading,
                           std::max(theme::numberColumnWidth,
                                    m_table->fontMetrics().horizontalAdvance(heading) + theme::sectionGap),
                           true});
    m_table->setColumns(columns);
    m_table->setRowCount(static_cast<int>(m_cells.size()));
    m_table->refresh();
}

} // namespace es
