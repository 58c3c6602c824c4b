#include "taskpanel.h"

#include "core/base/text.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/picker.h"
#include "widgets/controls/rowtable.h"
#include "widgets/controls/twolinerows.h"

#include <QHeaderView>
#include <QRandomGenerator>

namespace es {

TaskPanel::TaskPanel(TaskModel &tasks, TaskRollouts &rollouts, Commands &commands, QWidget *mode)
    : m_tasks(tasks),
      m_rollouts(rollouts),
      m_splits(ui::comboBox(tr("Split"), tr("The split whose tasks are listed"))),
      m_list(new RowTable(tr("Tasks"), std::bind_front(&TaskPanel::text, this), tr("No task matches."))),
      m_listPart(new QWidget),
      m_chosen(ui::button(tr("Choose a task"), tr("Search the tasks, and play one"), "search"))
{
    QLineEdit *search =
        ui::lineEdit(tr("Search tasks"), tr("Search tasks"), tr("Words of a task's id, text or difficulty"));
    auto *problem = new Notice(tr("Task problem"));
    m_commands = {
        commands.add(
            mode, CommandGroup::Tasks, tr("Play a random task"), {},
            [this] { m_tasks.choose(QRandomGenerator::global()->bounded(std::max(1, m_tasks.rowCount()))); }),
        commands.add(mode, CommandGroup::Tasks, tr("Play the next task"), {},
                     [this] { m_tasks.choose(m_tasks.shownRow() + 1); }),
        commands.add(mode, CommandGroup::Tasks, tr("Search the tasks"), {},
                     [this, search] { m_listPart->isHidden() ? popUpTasks() : search->setFocus(); })};
    m_list->setFont(theme::font(theme::Font::Body));
    m_list->setFocusPolicy(Qt::StrongFocus);
    m_list->horizontalHeader()->hide();
    m_list->setColumns({{tr("Task")}, {tr("Text")}, {tr("Details")}});
    m_list->hideColumn(Text);
    m_list->hideColumn(Details);
    ui::showTwoLines(m_list, Text, Details);
    QHBoxLayout *choices = ui::row({m_splits, ui::button(m_commands.first(), tr("Random"))});
    choices->setStretch(0, 1);
    ui::add(ui::column(m_listPart), {choices, search, ui::growing(m_list)});
    m_chosen->hide();
    ui::add(ui::panel(this, "panel", {theme::margin, theme::margin, theme::margin, 0}),
            {ui::heading(tr("Tasks")), m_chosen, problem, ui::growing(m_listPart)});
    connect(m_chosen, &QPushButton::clicked, this, &TaskPanel::popUpTasks);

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
    const int shown = m_tasks.shownRow();
    m_chosen->setText(
        ui::withoutMnemonic(shown < 0 ? tr("Choose one of %1").arg(counted(m_tasks.rowCount(), "task"))
                                      : tr("%1 · %2 of %3")
                                            .arg(shortened(m_tasks.taskAt(shown).id, 20),
                                                 toQString(shown + 1), toQString(m_tasks.rowCount())))
        + "  ▾");
}

void TaskPanel::setCompact(bool isCompact)
{
    m_listPart->setHidden(isCompact);
    m_chosen->setVisible(isCompact);
}

void TaskPanel::popUpTasks()
{
    const auto list = [this](const QString &query) {
        // The picker shows 200 rows, of which the other splits may take half.
        const auto most = static_cast<int>(200 - std::min<qsizetype>(std::ssize(m_tasks.splits()), 100));
        m_tasks.setSearch(query);
        std::vector<Picker::Item> items;
        for (int row = 0; row < std::min(m_tasks.rowCount(), most); ++row) {
            items.push_back(
                {compose("%1  %2", m_tasks.taskAt(row).id, shortened(m_tasks.taskAt(row).text(), 100)),
                 textOf(member(m_tasks.taskAt(row).task, "difficulty")), [this, query, row] {
                     m_tasks.setSearch(query);
                     m_tasks.choose(row);
                     m_tasks.setSearch({});
                 }});
        }
        m_tasks.setSearch({});
        for (const TaskSet::Split &split : m_tasks.splits()) {
            if (split.name != m_tasks.split() && split.name.contains(query, Qt::CaseInsensitive))
                items.push_back({tr("Go to the split %1").arg(split.name), counted(split.count, "task"),
                                 [this, name = split.name] {
                                     m_tasks.setSplit(name);
                                     showSplits();
                                 }});
        }
        return items;
    };
    Picker::popUp(window(),
                  {tr("Search tasks"), tr("Matching tasks"), tr("Words of a task's id, text or difficulty"),
                   tr("No task matches.")},
                  list);
}

} // namespace es
