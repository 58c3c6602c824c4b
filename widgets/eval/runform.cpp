#include "runform.h"

#include "core/shapes/pageactions.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/parameterfields.h"
#include "widgets/controls/textbox.h"
#include "widgets/policy/policyform.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLabel>
#include <QPushButton>

namespace es {

RunForm::RunForm(Workspace &workspace, PolicyChoice &policy, EvalSession &session, Commands &commands,
                 QWidget *mode, QWidget *harnessTabs)
    : m_workspace(workspace),
      m_policy(policy),
      m_session(session),
      m_cancel(
          commands.add(mode, tr("Cancel the run"), QKeySequence("Ctrl+."), [this] { m_session.cancel(); })),
      m_numbers(new ParameterFields(
          {{"episodes", tr("Episodes"), tr("Four times as many halve the interval")},
           {"seed", tr("First seed"),
            tr("Each later episode has the next. Runs with the same seeds can be compared")},
           {"max_steps", tr("Most steps"), tr("An episode is cut off there, and still counts")},
           {"parallel", tr("At once"),
            tr("How many episodes are played side by side. The results are the same")}},
          2)),
      m_taskTitle(ui::label(tr("Task"), ui::Tone::Quiet)),
      m_taskList(
          ui::comboBox(tr("Task of the run"), tr("The goal of each episode. It follows the task in Play"))),
      m_taskAdvice(ui::paragraph(tr("With no task there is no goal to reach."))),
      m_reset(new TextBox(tr("Reset arguments of the run"), tr("A JSON object, for each episode's reset"), 1,
                          4, TextBox::EnterKey::Submits)),
      m_reuses(new QCheckBox(tr("Reuse sessions"))),
      m_startButton(ui::button(tr("Evaluate"), tr("Play the episodes, and score them (F9)"), "primary")),
      m_cancelButton(ui::button(m_cancel, tr("Cancel")))
{
    QAction *copy =
        commands.add(mode, tr("Copy the run as an envctl command"), {}, [this] { copyCommand(); });
    auto *policyForm = new PolicyForm(policy);
    m_taskAdvice->setAccessibleName(tr("Task advice"));
    ui::describe(m_reuses, m_reuses->text(),
                 tr("Play one episode after another on a session, as a trainer does. One may then depend on "
                    "the last"));
    m_numbers->setValues(parseJson(workspace.settings().value("eval/numbers").toString()).value_or(nullptr));
    QHBoxLayout *buttons = ui::row({m_startButton, m_cancelButton, ui::button(copy, tr("Copy as command"))});
    buttons->addStretch();

    QVBoxLayout *column = ui::panel(this, "panel");
    column->addWidget(harnessTabs);
    column->addSpacing(theme::unit);
    column->addWidget(policyForm);
    column->addSpacing(theme::gap);
    column->addWidget(m_numbers);
    column->addWidget(m_taskTitle);
    column->addWidget(m_taskList);
    column->addWidget(m_taskAdvice);
    column->addWidget(ui::label(tr("Reset arguments"), ui::Tone::Quiet));
    column->addWidget(m_reset);
    column->addWidget(m_reuses);
    column->addSpacing(theme::gap);
    column->addLayout(buttons);
    column->addStretch();

    connect(m_startButton, &QPushButton::clicked, this, &RunForm::startWanted);
    connect(policyForm, &PolicyForm::submitted, this, &RunForm::startWanted);
    connect(m_numbers, &ParameterFields::submitted, this, &RunForm::startWanted);
    connect(m_reset, &TextBox::submitted, this, &RunForm::startWanted);
    connect(m_reset, &TextBox::edited, this, &RunForm::showTask);
    connect(m_taskList, &QComboBox::currentIndexChanged, this, [this](int row) {
        if (row >= 0)
            writeTask(m_tasks.choices.at(row), m_usualReset);
    });
    connect(&workspace.play(), &PlaySession::described, this, &RunForm::listTasks);
    connect(&workspace.play(), &PlaySession::played, this, &RunForm::followPlay);
    connect(&policy, &PolicyChoice::changed, this, &RunForm::showDefaults);
    connect(&session, &EvalSession::changed, this, &RunForm::refresh);
    connect(&workspace, &Workspace::opened, this, [this] {
        if (std::exchange(m_target, m_workspace.target()->text()) == m_target)
            return;
        m_reset->setText({});
        m_followedTask = nullptr;
        listTasks();
        showDefaults();
    });
    listTasks();
    showDefaults();
    refresh();
}

void RunForm::listTasks()
{
    m_tasks = ResetTasks::of(m_workspace.play().resetSchema());
    const QSignalBlocker blocker(m_taskList);
    m_taskList->clear();
    for (const Json &task : m_tasks.choices)
        m_taskList->addItem(task.is_null() ? tr("None: choose one…") : plainText(task));
    m_taskTitle->setVisible(!m_tasks.choices.empty());
    m_taskList->setVisible(!m_tasks.choices.empty());
    followPlay();
    showTask();
}

void RunForm::followPlay()
{
    const Json &played = m_workspace.play().resetArguments();
    if (m_tasks.choices.empty() || !played.is_object())
        return;
    // A recording brings its own task, which any typed arguments would replace.
    const bool isRecorded = m_policy.draft().kind() == PolicySettings::Kind::Recorded;
    const Json task = isRecorded ? m_tasks.usual : m_tasks.chosenIn(played);
    if (std::exchange(m_followedTask, task) != task)
        writeTask(task, Json::object());
}

void RunForm::writeTask(const Json &task, const Json &ifEmpty)
{
    if (const Result<Json> before = resetArguments(ifEmpty); before && before->is_object()) {
        if (const Json after = m_tasks.withTask(*before, task); after != *before)
            m_reset->setText(after == ifEmpty ? QString() : jsonText(after));
    }
    showTask();
}

void RunForm::showTask()
{
    const Json reset = resetArguments(m_usualReset).value_or(nullptr);
    const auto found = std::ranges::find(m_tasks.choices, m_tasks.chosenIn(reset));
    const bool isListed = reset.is_object() && found != m_tasks.choices.end();
    const QSignalBlocker blocker(m_taskList);
    m_taskList->setEnabled(reset.is_object());
    m_taskList->setCurrentIndex(isListed ? static_cast<int>(found - m_tasks.choices.begin()) : -1);
    m_taskAdvice->setVisible(isListed && lacksPageTask(m_workspace.play().description().schemas, reset));
}

Result<Json> RunForm::resetArguments(const Json &ifEmpty) const
{
    return m_reset->text().trimmed().isEmpty() ? Result<Json>(ifEmpty) : parseJson(m_reset->text());
}

Result<Json> RunForm::parameters() const
{
    Json chosen = m_numbers->values();
    const Result<Json> reset = resetArguments(nullptr);
    if (!reset)
        return fail(ErrorCode::InvalidInput, tr("The reset arguments cannot be read."),
                    reset.error().message);
    chosen["reset"] = *reset;
    chosen["reuse_sessions"] = m_reuses->isChecked();
    return chosen;
}

void RunForm::start()
{
    const Result<Json> chosen = parameters();
    if (!chosen)
        return m_session.setProblem(chosen.error());
    m_workspace.settings().setValue("eval/numbers", jsonText(m_numbers->values()));
    m_session.start(*chosen);
}

void RunForm::copyCommand()
{
    const Result<Command> command = parameters().and_then(std::bind_front(&EvalSession::command, &m_session));
    if (!command)
        return m_session.setProblem(command.error());
    QGuiApplication::clipboard()->setText(command->line());
    emit announced(tr("Copied the envctl command"));
}

void RunForm::showDefaults()
{
    const PolicySettings policy = m_policy.draft();
    followPlay();
    m_readingDefaults.run(policy.kind() == PolicySettings::Kind::Recorded,
                          std::bind_front(&EvalSession::usualParameters, policy), [this](const Json &usual) {
                              m_numbers->setDefaults(usual);
                              m_usualReset = member(usual, "reset");
                              m_reset->setPlaceholderText(jsonText(m_usualReset));
                              showTask();
                          });
}

void RunForm::refresh()
{
    m_cancel->setEnabled(m_session.isBusy());
    m_startButton->setVisible(!m_session.isBusy());
    m_cancelButton->setVisible(m_session.isBusy());
}

} // namespace es
