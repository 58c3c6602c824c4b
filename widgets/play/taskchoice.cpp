#include "taskchoice.h"

#include "widgets/controls/controls.h"
#include "widgets/controls/picker.h"
#include "widgets/forms/tasklist.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace es {

TaskChoice::TaskChoice(PlayModel &play, FormBinding &arguments, Commands &commands, QWidget *mode)
    : m_play(play),
      m_arguments(arguments),
      m_list(ui::comboBox(tr("Task"), tr("Choosing a task starts an episode with its goal."))),
      m_open(commands.add(mode, CommandGroup::Tasks, tr("Choose a task"), {}, [this] { search(); }))
{
    m_list->setFocusPolicy(Qt::StrongFocus);
    QLabel *name = ui::label(tr("Task"));
    name->setMinimumWidth(name->fontMetrics().horizontalAdvance(tr("Seed")));
    QHBoxLayout *row = ui::row({name});
    row->addWidget(m_list, 1);
    row->addWidget(ui::button(m_open, tr("Search")));
    setLayout(row);
    connect(m_list, &QComboBox::activated, this, [this](int row) { start(m_tasks.choices[row]); });
    connect(&play, &PlayModel::statusChanged, this, &TaskChoice::followEpisode);
    listTasks();
}

bool TaskChoice::listTasks()
{
    m_tasks = ResetTasks::of(m_play.description().schemas);
    const bool hasTasks = !m_tasks.choices.empty();
    fillTaskList(m_list, m_tasks);
    setVisible(hasTasks);
    m_open->setEnabled(hasTasks);
    return hasTasks;
}

void TaskChoice::search()
{
    std::vector<Picker::Item> items;
    for (int row = 0; row < m_list->count(); ++row) {
        // The list may have been filled again by the time of the choice.
        if (const Json &task = m_tasks.choices[row]; !task.is_null())
            items.push_back({m_list->itemText(row), {}, [this, task] { start(task); }});
    }
    Picker::popUp(
        window(),
        {tr("Search tasks"), tr("Matching tasks"), tr("Words of a task's name"), tr("No task matches.")},
        std::bind_front(&Picker::matching, std::move(items)));
}

void TaskChoice::start(const Json &task)
{
    keep(task);
    m_arguments.submit();
}

void TaskChoice::followEpisode()
{
    m_list->setEnabled(m_play.status() == PlayModel::Status::Live && !m_play.replayGoal());
    if (m_tasks.choices.empty() || std::exchange(m_episode, m_play.episode()) == m_play.episode())
        return;
    // A branch brings its own task, which the next reset is to repeat.
    const Json task = m_tasks.chosenIn(m_play.resetArguments());
    m_list->setCurrentIndex(m_tasks.indexOf(task));
    keep(task);
}

void TaskChoice::keep(const Json &task)
{
    const Result<Json> before = m_arguments.value();
    if (!before || !before->is_object())
        return;
    if (const Json after = m_tasks.withTask(*before, task); after != *before)
        m_arguments.setValue(after);
}

} // namespace es
