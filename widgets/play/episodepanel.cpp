#include "episodepanel.h"

#include "core/shapes/resetarguments.h"
#include "core/studio/play/browserchoice.h"
#include "taskchoice.h"

namespace es {
namespace {

SchemaForm *formWithSecretsOf(PlayModel &play)
{
    return new SchemaForm([&play](const std::string &name) { return play.secrets().isSecretField(name); });
}

} // namespace

EpisodePanel::EpisodePanel(PlayModel &play, Commands &commands, QWidget *mode)
    : m_play(play),
      m_reset(commands.add(mode, CommandGroup::Playing, tr("Reset the episode"), QKeySequence("Ctrl+R"),
                           [this] { m_binding->submit(); })),
      m_seed(ui::lineEdit(
          tr("Seed"), {},
          tr("The same seed and actions give the same episode. Left empty, each reset picks one."))),
      m_unfold(commands.add(mode, CommandGroup::Panels, tr("Show or hide the reset arguments"), {},
                            [this] { showArguments(); })),
      m_unfoldButton(ui::button(m_unfold, tr("Reset arguments"), "disclosure")),
      m_arguments(formWithSecretsOf(play)),
      m_json(new TextBox(tr("Reset arguments as JSON"), tr("Any arguments for the reset. Enter resets."), 1,
                         4, TextBox::EnterKey::Submits)),
      m_queryHeading(ui::heading(tr("Parameters"))),
      m_query(formWithSecretsOf(play)),
      m_notice(new Notice(tr("Reset problem"))),
      m_binding(new FormBinding(m_arguments, m_json, m_notice)),
      m_task(new TaskChoice(play, *m_binding, commands, mode))
{
    m_unfold->setCheckable(true);
    m_queryHeading->setContentsMargins(0, theme::gap, 0, 0);
    QVBoxLayout *layout = ui::column(this);
    ui::add(layout, {m_task, ui::row({ui::label(tr("Seed")), m_seed, ui::button(m_reset, tr("Reset"))}),
                     m_unfoldButton, m_arguments, m_json, m_queryHeading, m_query, m_notice});

    connect(m_seed, &QLineEdit::returnPressed, m_reset, &QAction::trigger);
    connect(m_binding, &FormBinding::accepted, this, &EpisodePanel::reset);
    connect(m_query, &SchemaForm::submitted, m_reset, &QAction::trigger);
    connect(m_query, &SchemaForm::edited, this, [this] { m_play.setQuery(m_query->draft()); });
    connect(&play, &PlayModel::statusChanged, this, &EpisodePanel::refresh);
    connect(&play, &PlayModel::described, this, &EpisodePanel::rebuild);
    showArguments();
    refresh();
}

void EpisodePanel::rebuild()
{
    if (m_play.status() == PlayModel::Status::Detached)
        m_seed->clear();
    else if (m_schemas == m_play.description().schemas)
        return m_play.setQuery(m_query->draft());
    m_schemas = m_play.description().schemas;
    QStringList elsewhere{"seed", "episode_id"};
    if (m_task->listTasks())
        elsewhere.append(ResetTasks::argument);
    m_arguments->setSchema(m_play.resetSchema(), elsewhere);
    m_query->setSchema(m_play.querySchema(), {});
    if (!m_play.resetSchema().root().shape().required.empty())
        m_unfold->setChecked(true);
    showArguments();
}

void EpisodePanel::startTask(const TaskRef &task)
{
    reset(keepTask(task));
}

Json EpisodePanel::keepTask(const TaskRef &task)
{
    Json arguments = m_binding->value().value_or(nullptr);
    if (!arguments.is_object())
        arguments = Json::object();
    if (task.reset.is_object())
        arguments.update(task.reset);
    m_binding->setValue(arguments);
    return arguments;
}

void EpisodePanel::showArguments()
{
    const bool isUnfolded = m_unfold->isChecked();
    ui::showUnfolded(m_unfoldButton, isUnfolded);
    m_arguments->setVisible(isUnfolded && !m_arguments->isEmpty());
    m_json->setVisible(isUnfolded);
    m_queryHeading->setVisible(!m_query->isEmpty());
    m_query->setVisible(!m_query->isEmpty());
}

void EpisodePanel::reset(const Json &arguments)
{
    const QString typed = m_seed->text().trimmed();
    bool isNumber = false;
    const std::uint64_t seed = typed.toULongLong(&isNumber);
    if (!isNumber && !typed.isEmpty())
        m_binding->showRefusal(Error{ErrorCode::InvalidInput, tr("A seed is a whole number, 0 or more."),
                                     tr("Leave it empty for a random one.")});
    else if (!arguments.is_object())
        m_binding->showRefusal(Error{ErrorCode::InvalidInput, tr("Reset arguments are a JSON object.")});
    else
        m_play.reset(isNumber ? std::optional(seed) : std::nullopt, arguments);
}

void EpisodePanel::refresh()
{
    const Json &seed = member(m_play.resetArguments(), "seed");
    m_seed->setPlaceholderText(!seed.is_null()                    ? tr("random (now %1)").arg(jsonText(seed))
                               : m_play.description().takesSeed() ? tr("random")
                                                                  : tr("none"));
    m_reset->setEnabled(m_play.status() == PlayModel::Status::Live && !m_play.replayGoal());
    // A replay brings its own parameters.
    if (!sameJson(m_query->draft(), m_play.query()))
        m_query->setDraft(m_play.query());
    std::optional<Error> refusal = m_play.problemOf(Request::Kind::Reset);
    if (const QStringList unknown = unknownResetArguments(m_play.description(), m_play.resetArguments());
        !refusal && !unknown.isEmpty())
        refusal = Error{ErrorCode::InvalidInput, unknown.join(' ')};
    // The stage reports a missing browser, with a button to choose one.
    m_binding->showRefusal(isMissingBrowser(refusal) ? std::nullopt : refusal);
}

} // namespace es
