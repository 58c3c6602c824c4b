#include "runform.h"

#include "resetfields.h"

#include "core/base/text.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/parameterfields.h"
#include "widgets/policy/policyform.h"

#include <QPushButton>

namespace es {

RunForm::RunForm(PolicyChoice &policy, TaskModel &tasks, EvalModel &eval, Commands &commands, QWidget *mode,
                 QWidget *harnessTabs)
    : m_openTarget(eval.openTarget()),
      m_policy(policy),
      m_tasks(tasks),
      m_eval(eval),
      m_cancel(commands.add(mode, CommandGroup::Evaluate, tr("Cancel the run"), QKeySequence("Ctrl+."),
                            [this] { m_eval.cancel(); })),
      m_splitTitle(ui::label(tr("Tasks"), ui::Tone::Quiet)),
      m_splits(ui::comboBox(tr("Split of the run"), tr("The split whose tasks are played"))),
      m_numbers(new ParameterFields(
          {{"episodes", tr("Episodes"),
            tr("How many seeds or tasks to play. Four times as many halve the confidence interval")},
           {"rollouts", tr("Rollouts of each"),
            tr("How often each seed or task is played. More than one gives pass@k, and shows which tasks "
               "give a learning signal")},
           {"seed", tr("First seed"),
            tr("Each later episode takes the next seed. Runs with the same seeds can be compared")},
           {"max_steps", tr("Max steps"),
            tr("An episode is truncated after this many steps, and still counts")},
           {"parallel", tr("Concurrency"),
            tr("How many episodes are played at a time. This does not change the results")}},
          2)),
      m_reset(new ResetFields(m_openTarget, policy)),
      m_reuses(ui::checkBox(
          tr("Reuse sessions"),
          tr("Play one episode after another on a session, as a trainer does. An episode may then "
             "depend on the one before it"))),
      m_startButton(ui::button(tr("Evaluate"), tr("Play the episodes, and score them (F9)"), "primary")),
      m_cancelButton(ui::button(m_cancel, tr("Cancel")))
{
    QAction *copy = commands.add(mode, CommandGroup::Evaluate, tr("Copy the run as an envctl command"), {},
                                 [this] { copyCommand(); });
    auto *policyForm = new PolicyForm(policy);
    m_numbers->setValues(
        parseJson(m_openTarget.user().settings.value("eval/numbers").toString()).value_or(nullptr));

    QVBoxLayout *column = ui::panel(this, "panel");
    ui::add(column, {harnessTabs, ui::spacing(theme::unit), policyForm, ui::spacing(), m_splitTitle, m_splits,
                     m_numbers, m_reset, m_reuses, ui::spacing(),
                     ui::leftRow({m_startButton, m_cancelButton, ui::button(copy, tr("Copy as command"))}),
                     ui::stretch()});

    connect(m_startButton, &QPushButton::clicked, this, &RunForm::startWanted);
    connect(policyForm, &PolicyForm::submitted, this, &RunForm::startWanted);
    connect(m_numbers, &ParameterFields::submitted, this, &RunForm::startWanted);
    connect(m_reset, &ResetFields::submitted, this, &RunForm::startWanted);
    connect(&policy, &PolicyChoice::changed, this, &RunForm::showDefaults);
    connect(&eval, &EvalModel::changed, this, &RunForm::refresh);
    connect(&m_openTarget, &OpenTarget::opened, this, &RunForm::showDefaults);
    connect(&tasks, &TaskModel::splitsChanged, this, &RunForm::listSplits);
    connect(m_splits, &QComboBox::currentIndexChanged, this, &RunForm::showDefaults);
    listSplits();
    refresh();
}

Result<Json> RunForm::parameters() const
{
    Json chosen = m_numbers->values();
    const Result<Json> reset = m_reset->arguments(nullptr);
    if (!reset)
        return fail(ErrorCode::InvalidInput, tr("The reset arguments cannot be read."),
                    reset.error().message);
    if (const qint64 count = m_splits->currentData().toLongLong(); count > 0) {
        chosen["split"] = m_tasks.splits().at(m_splits->currentIndex()).name.toStdString();
        if (Json &episodes = chosen["episodes"];
            episodes.is_null() || (episodes.is_number() && episodes > count))
            episodes = count;
    }
    chosen["reset"] = *reset;
    chosen["reuse_sessions"] = m_reuses->isChecked();
    return chosen;
}

void RunForm::start()
{
    const Result<Json> chosen = parameters();
    if (!chosen)
        return m_eval.setProblem(chosen.error());
    m_openTarget.user().settings.setValue("eval/numbers", jsonText(m_numbers->values()));
    m_eval.start(*chosen);
}

void RunForm::copyCommand()
{
    const Result<Command> command = parameters().and_then(std::bind_front(&EvalModel::command, &m_eval));
    if (!command)
        return m_eval.setProblem(command.error());
    ui::copyText(command->line());
    emit announced(tr("Copied the envctl command"));
}

void RunForm::listSplits()
{
    const QString chosen = m_splits->count() > 1 ? m_splits->currentText().section(" · ", 0, 0) : QString();
    m_splits->clear();
    for (const TaskSet::Split &split : m_tasks.splits())
        m_splits->addItem(compose("%1 · %2", split.name, counted(split.count, "task")), split.count);
    // A browser environment's task is chosen in ResetFields, which follows Play.
    m_splits->addItem(m_tasks.leadsPlay() ? tr("No task, only seeds") : tr("One task, with many seeds"));
    m_splits->setCurrentIndex(m_tasks.leadsPlay() ? 0 : m_splits->count() - 1);
    for (int row = 0; row < m_splits->count(); ++row) {
        if (m_splits->itemText(row).section(" · ", 0, 0) == chosen)
            m_splits->setCurrentIndex(row);
    }
    m_splitTitle->setVisible(m_splits->count() > 1);
    m_splits->setVisible(m_splits->count() > 1);
}

void RunForm::showDefaults()
{
    m_numbers->setTitle("episodes",
                        m_splits->currentData().toLongLong() > 0 ? tr("Number of tasks") : tr("Episodes"));
    const PolicySettings policy = m_policy.draft();
    m_readingDefaults.run(policy.kind() == PolicySettings::Kind::Recorded,
                          std::bind_front(&EvalModel::usualParameters, policy), [this](Json usual) {
                              usual["rollouts"] = 1;
                              if (const qint64 count = m_splits->currentData().toLongLong(); count > 0)
                                  usual["episodes"] = count;
                              m_numbers->setDefaults(usual);
                              m_reset->setUsual(member(usual, "reset"));
                          });
}

void RunForm::refresh()
{
    m_cancel->setEnabled(m_eval.isBusy());
    m_startButton->setVisible(!m_eval.isBusy());
    m_cancelButton->setVisible(m_eval.isBusy());
}

} // namespace es
