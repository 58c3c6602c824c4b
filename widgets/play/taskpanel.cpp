#include "taskpanel.h"

#include "core/base/text.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/rowtable.h"

#include <QHeaderView>
#include <QRandomGenerator>

namespace es {

TaskPanel::TaskPanel(TaskModel &tasks, Commands &commands, QWidget *mode)
    : m_tasks(tasks),
      m_splits(ui::comboBox(tr("Split"), tr("The split whose tasks are listed"))),
      m_list(new RowTable(
          tr("Tasks"),
          [&tasks](int row, int column) {
              return row >= tasks.rowCount() ? QString()
                     : column == 0           ? tasks.taskAt(row).id
                                             : shortened(tasks.taskAt(row).text(), 400);
          },
          tr("No task matches.")))
{
    QLineEdit *search =
        ui::lineEdit(tr("Search tasks"), tr("Search tasks"), tr("Words of a task's id, text or difficulty"));
    auto *problem = new Notice(tr("Task problem"));
    m_commands = {
        commands.add(
            mode, tr("Play a random task"), {},
            [this] { m_tasks.choose(QRandomGenerator::global()->bounded(std::max(1, m_tasks.rowCount()))); }),
        commands.add(mode, tr("Play the next task"), {}, [this] { m_tasks.choose(m_tasks.chosenRow() + 1); }),
        commands.add(mode, tr("Search the tasks"), {}, [search] { search->setFocus(); })};
    m_list->setFont(theme::font(theme::Font::Body));
    m_list->setFocusPolicy(Qt::StrongFocus);
    m_list->horizontalHeader()->hide();
    QHBoxLayout *choices = ui::row({m_splits, ui::button(m_commands.first(), tr("Random"))});
    choices->setStretch(0, 1);
    ui::add(ui::panel(this, "panel", {theme::margin, theme::margin, theme::margin, 0}),
            {ui::heading(tr("Tasks")), choices, search, problem, ui::growing(m_list)});

    const auto choose = [this](const QModelIndex &cell) { m_tasks.choose(cell.row()); };
    connect(m_list, &QAbstractItemView::clicked, this, choose);
    connect(m_list, &QAbstractItemView::activated, this, choose);
    connect(search, &QLineEdit::textChanged, &tasks, &TaskModel::setSearch);
    connect(search, &QLineEdit::returnPressed, this, [this] { m_tasks.choose(0); });
    connect(m_splits, &QComboBox::currentIndexChanged, this,
            [this] { m_tasks.setSplit(m_splits->currentData().toString()); });
    connect(&tasks, &TaskModel::splitsChanged, this, &TaskPanel::showSplits);
    connect(&tasks, &TaskModel::rowsChanged, this, &TaskPanel::showRows);
    connect(&tasks, &TaskModel::chosen, this, &TaskPanel::showRows);
    connect(&tasks, &TaskModel::problemChanged, this, [this, problem] {
        problem->display(m_tasks.problem());
        showSplits();
    });
    showSplits();
}

void TaskPanel::showSplits()
{
    const QSignalBlocker blocker(m_splits);
    m_splits->clear();
    for (const TaskSet::Split &split : m_tasks.splits())
        m_splits->addItem(compose("%1 · %2", split.name, split.count), split.name);
    m_splits->setCurrentIndex(m_splits->findData(m_tasks.split()));
    for (QAction *command : std::as_const(m_commands))
        command->setEnabled(!m_tasks.splits().empty());
    setHidden(m_tasks.splits().empty() && !m_tasks.problem());
}

void TaskPanel::showRows()
{
    constexpr int measuredRows = 50;
    int idWidth = 0;
    for (int row = 0; row < std::min(m_tasks.rowCount(), measuredRows); ++row)
        idWidth = std::max(idWidth, m_list->fontMetrics().horizontalAdvance(m_tasks.taskAt(row).id + "00"));
    m_list->setColumns(
        {{tr("Task"), std::min(idWidth + theme::gap, theme::sidePanelWidth / 2), false, ui::Tone::Quiet},
         {tr("Text")}});
    m_list->setRowCount(m_tasks.rowCount());
    if (const int row = m_tasks.chosenRow(); row != m_list->currentIndex().row())
        m_list->setCurrentIndex(m_list->model()->index(row, 0));
    m_list->refresh();
}

} // namespace es
