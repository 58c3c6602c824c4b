#include "taskchoice.h"

#include "core/schema/validator.h"
#include "widgets/controls/controls.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>

namespace es {

TaskChoice::TaskChoice(PlaySession &session, FormBinding &arguments, Commands &commands, QWidget *mode)
    : m_session(session),
      m_arguments(arguments),
      m_list(ui::comboBox(tr("Task"), tr("Choosing a task starts an episode with its goal."))),
      m_open(commands.add(mode, tr("Choose a task"), {}, [this] { m_list->showPopup(); }))
{
    constexpr int visibleTasks = 20;
    m_list->setMaxVisibleItems(visibleTasks);
    m_list->setFocusPolicy(Qt::StrongFocus);
    QLabel *name = ui::label(tr("Task"));
    name->setMinimumWidth(name->fontMetrics().horizontalAdvance(tr("Seed")));
    QHBoxLayout *row = ui::row({name});
    row->addWidget(m_list, 1);
    setLayout(row);
    connect(m_list, &QComboBox::activated, this, &TaskChoice::start);
    connect(&session, &PlaySession::statusChanged, this, &TaskChoice::followEpisode);
    listTasks();
}

bool TaskChoice::listTasks()
{
    const Schema *schema = m_session.resetSchema().root().shape().property(argument);
    m_tasks = schema ? schema->shape().choices.value_or(std::vector<Json>()) : std::vector<Json>();
    std::erase_if(m_tasks, std::mem_fn(&Json::is_null));
    const bool hasTasks = !m_tasks.empty();
    if (hasTasks && validate(*schema, nullptr).empty())
        m_tasks.emplace(m_tasks.begin());
    m_default = hasTasks ? schema->defaultValue.value_or(nullptr) : Json();
    m_list->clear();
    for (const Json &task : m_tasks)
        m_list->addItem(task.is_null() ? tr("None: choose one…") : plainText(task));
    setVisible(hasTasks);
    m_open->setEnabled(hasTasks);
    return hasTasks;
}

void TaskChoice::start(int row)
{
    keep(m_tasks[row]);
    m_arguments.submit();
}

void TaskChoice::followEpisode()
{
    m_list->setEnabled(m_session.status() == PlaySession::Status::Live && !m_session.replayGoal());
    if (m_tasks.empty() || std::exchange(m_episode, m_session.episode()) == m_session.episode())
        return;
    // A branch brings its own task, which the next reset is to repeat.
    const Json &sent = m_session.resetArguments();
    const Json &task = hasMember(sent, argument) ? member(sent, argument) : m_default;
    const auto found = std::ranges::find(m_tasks, task);
    m_list->setCurrentIndex(found == m_tasks.end() ? -1 : static_cast<int>(found - m_tasks.begin()));
    keep(task);
}

void TaskChoice::keep(const Json &task)
{
    const Result<Json> before = m_arguments.value();
    if (!before || !before->is_object())
        return;
    Json after = *before;
    if (task == m_default)
        after.erase(argument);
    else
        after[argument] = task;
    if (after != *before)
        m_arguments.setValue(after);
}

} // namespace es
