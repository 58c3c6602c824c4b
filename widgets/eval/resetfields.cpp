#include "resetfields.h"

#include "widgets/controls/controls.h"
#include "widgets/controls/textbox.h"
#include "widgets/forms/tasklist.h"

#include <QComboBox>

namespace es {

ResetFields::ResetFields(OpenTarget &openTarget, PolicyChoice &policy)
    : m_play(openTarget.play()),
      m_policy(policy),
      m_taskTitle(ui::label(tr("Task"), ui::Tone::Quiet)),
      m_taskList(
          ui::comboBox(tr("Task of the run"), tr("The goal of each episode. It follows the task in Play"))),
      m_taskAdvice(ui::paragraph(tr("With no task there is no goal to reach."))),
      m_text(new TextBox(tr("Reset arguments of the run"), tr("A JSON object, for each episode's reset"), 1,
                         4, TextBox::EnterKey::Submits))
{
    m_taskAdvice->setAccessibleName(tr("Task advice"));
    QVBoxLayout *column = ui::column(this);
    ui::add(column, {m_taskTitle, m_taskList, m_taskAdvice, ui::label(tr("Reset arguments"), ui::Tone::Quiet),
                     m_text});

    connect(m_text, &TextBox::submitted, this, &ResetFields::submitted);
    connect(m_text, &TextBox::edited, this, &ResetFields::showTask);
    connect(m_taskList, &QComboBox::currentIndexChanged, this, [this](int row) {
        if (row >= 0)
            writeTask(m_tasks.choices.at(row), m_usual);
    });
    connect(&m_play, &PlayModel::described, this, &ResetFields::listTasks);
    connect(&m_play, &PlayModel::played, this, &ResetFields::followPlay);
    connect(&policy, &PolicyChoice::changed, this, &ResetFields::followPlay);
    connect(&openTarget, &OpenTarget::opened, this, [this, &openTarget] {
        if (std::exchange(m_target, openTarget.target()->text()) == m_target)
            return;
        m_text->setText({});
        m_followedTask = nullptr;
        listTasks();
    });
    listTasks();
}

Result<Json> ResetFields::arguments(const Json &ifEmpty) const
{
    return m_text->text().trimmed().isEmpty() ? Result<Json>(ifEmpty) : parseJson(m_text->text());
}

void ResetFields::setUsual(const Json &arguments)
{
    m_usual = arguments;
    m_text->setPlaceholderText(jsonText(m_usual));
    showTask();
}

void ResetFields::listTasks()
{
    m_tasks = ResetTasks::of(m_play.description().schemas);
    fillTaskList(m_taskList, m_tasks);
    m_taskTitle->setVisible(!m_tasks.choices.empty());
    m_taskList->setVisible(!m_tasks.choices.empty());
    followPlay();
    showTask();
}

void ResetFields::followPlay()
{
    const Json &played = m_play.resetArguments();
    if (m_tasks.choices.empty() || !played.is_object())
        return;
    // A recording brings its own task, which any typed arguments would replace.
    const bool isRecorded = m_policy.draft().kind() == PolicySettings::Kind::Recorded;
    const Json task = isRecorded ? m_tasks.usual : m_tasks.chosenIn(played);
    if (std::exchange(m_followedTask, task) != task)
        writeTask(task, Json::object());
}

void ResetFields::writeTask(const Json &task, const Json &ifEmpty)
{
    if (const Result<Json> before = arguments(ifEmpty); before && before->is_object()) {
        if (const Json after = m_tasks.withTask(*before, task); after != *before)
            m_text->setText(after == ifEmpty ? QString() : jsonText(after));
    }
    showTask();
}

void ResetFields::showTask()
{
    const Json reset = arguments(m_usual).value_or(nullptr);
    const int row = reset.is_object() ? m_tasks.indexOf(m_tasks.chosenIn(reset)) : -1;
    const QSignalBlocker blocker(m_taskList);
    m_taskList->setEnabled(reset.is_object());
    m_taskList->setCurrentIndex(row);
    m_taskAdvice->setVisible(row >= 0 && lacksPageTask(m_play.description().schemas, reset));
}

} // namespace es
