#include "taskpanel.h"

#include "core/base/text.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/rowtable.h"
#include "widgets/controls/twolinerows.h"

#include <QHeaderView>
#include <QRandomGenerator>

namespace es {

TaskPanel::TaskPanel(TaskModel &tasks, TaskRollouts &rollouts, Commands &commands, QWidget *mode)
    : m_tasks(tasks),
      m_rollouts(rollouts),
      m_splits(ui::comboBox(tr("Split"), tr("The split whose tasks are listed"))),
      m_list(new RowTable(tr("Tasks"), std::bind_front(&TaskPanel::text, this), tr("No task matches.")))
{
    QLineEdit *search =
        ui::lineEdit(tr("Search tasks"), tr("Search tasks"), tr("Words of a task's id, text or difficulty"));
    auto *problem = new Notice(tr("Task problem"));
    m_commands = {
        commands.add(
            mode, tr("Play a random task"), {},
            [this] { m_tasks.choose(QRandomGenerator::global()->bounded(std::max(1, m_tasks.rowCount()))); }),
        commands.add(mode, tr("Play the next task"), {}, [this] { m_tasks.choose(m_tasks.shownRow() + 1); }),
        commands.add(mode, tr("Search the tasks"), {}, [search] { search->setFocus(); })};
    m_list->setFont(theme::font(theme::Font::Body));
    m_list->setFocusPolicy(Qt::StrongFocus);
    m_list->horizontalHeader()->hide();
    m_list->setColumns({{tr("Task")}, {tr("Text")}, {tr("Details")}});
    m_list->hideColumn(Text);
    m_list->hideColumn(Details);
    m_list->verticalHeader()->setDefaultSectionSize(theme::twoLineRowHeight);
    ui::showTwoLines(m_list, Text, Details);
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
    connect(&tasks, &TaskModel::shownTaskChanged, this, &TaskPanel::showRows);
    connect(&rollouts, &TaskRollouts::changed, m_list, &RowTable::refresh);
    connect(&tasks, &TaskModel::problemChanged, this, [this, problem] {
        if (const std::optional<Error> &found = m_tasks.problem();
            found && found->code == ErrorCode::Mismatch)
            problem->display(ui::Tone::Warning, found->message, found->hint);
        else
            problem->display(found);
        showSplits();
    });
    showSplits();
}

QString TaskPanel::text(int row, int column) const
{
    if (row >= m_tasks.rowCount())
        return {};
    const TaskRef &task = m_tasks.taskAt(row);
    const QString text = column == Id ? QString() : shortened(task.text(), 400);
    if (column != Details)
        return text.isEmpty() ? task.id : text;
    const QString solved = m_rollouts.solvedText(task);
    QStringList details{text.isEmpty() ? QString() : task.id, textOf(member(task.task, "difficulty")),
                        solved.isEmpty() ? solved : tr("%1 solved").arg(solved)};
    details.removeAll(QString());
    details.removeAll(text.isEmpty() ? task.id : text);
    details.removeDuplicates();
    return details.join(" · ");
}

void TaskPanel::showSplits()
{
    const QSignalBlocker blocker(m_splits);
    m_splits->clear();
    for (const TaskSet::Split &split : m_tasks.splits())
        m_splits->addItem(compose("%1 · %2", split.name, split.count), split.name);
    m_splits->setCurrentIndex(m_splits->findData(m_tasks.split()));
    for (QAction *command : std::as_const(m_commands))
        command->setEnabled(m_tasks.leadsPlay());
    setHidden(!m_tasks.leadsPlay() && !m_tasks.problem());
}

void TaskPanel::showRows()
{
    m_list->setRowCount(m_tasks.rowCount());
    if (const int row = m_tasks.shownRow(); row != m_list->currentIndex().row())
        m_list->setCurrentIndex(m_list->model()->index(row, 0));
    m_list->refresh();
}

} // namespace es
