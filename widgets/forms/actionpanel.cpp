#include "actionpanel.h"

#include "core/server/publishedschemas.h"
#include "core/shapes/captions.h"
#include "core/shapes/drawing.h"

#include <QMenu>

namespace es {

ActionPanel::ActionPanel(PlayModel &play, Timeline &timeline, Commands &commands, QWidget *mode)
    : m_play(play),
      m_pad(new DirectionPad(commands, mode)),
      m_realTimeBar(new RealTimeBar(m_realTime, commands, mode)),
      m_legal(new LegalMoves(tr("Legal actions"), tr("Legal: %1"))),
      m_tools(ui::comboBox(tr("Tool"), tr("The tool to call"))),
      m_about(ui::paragraph()),
      m_form(new SchemaForm([&play](const std::string &name) { return play.secrets().isSecretField(name); })),
      m_keys(new KeyBindings(timeline.preferences(), commands, mode)),
      m_json(new TextBox(tr("Action as JSON"),
                         tr("The action as JSON, in step with the form. Enter sends it."), 1, 4,
                         TextBox::EnterKey::Submits)),
      m_notice(new Notice(tr("Action problem"))),
      m_binding(new FormBinding(m_form, m_json, m_notice,
                                {std::bind_front(&ActionPanel::wrapArguments, this),
                                 std::bind_front(&ActionPanel::unwrapArguments, this)})),
      m_footer(createFooter(commands, mode))
{
    ui::add(ui::column(this),
            {m_legal, m_toolRow = ui::row({m_tools, m_about}), m_form, m_pad, m_realTimeBar, m_keys});
    setWide(false);

    connect(m_pad, &DirectionPad::moved, this, &ActionPanel::takeMove);
    connect(m_keys, &KeyBindings::pressed, this, &ActionPanel::playAtOnce);
    connect(m_keys, &KeyBindings::finished, this, &ActionPanel::released);
    connect(m_legal, &LegalMoves::picked, this,
            [this](const Json &fields) { m_hasOwnMoves ? playAtOnce(fields) : fill(fields, true); });
    connect(&timeline.preferences(), &Preferences::changed, this, &ActionPanel::refresh);
    connect(m_form, &SchemaForm::edited, this, &ActionPanel::offerValues);
    connect(m_tools, &QComboBox::currentIndexChanged, this, &ActionPanel::showTool);
    connect(m_binding, &FormBinding::accepted, this, &ActionPanel::step);
    connect(&play, &PlayModel::described, this, &ActionPanel::rebuild);
    connect(&play, &PlayModel::statusChanged, this, &ActionPanel::refresh);
    connect(&play, &PlayModel::played, this, &ActionPanel::showMoves);
    rebuild();
}

QWidget *ActionPanel::createFooter(Commands &commands, QWidget *mode)
{
    m_step = commands.add(mode, CommandGroup::Playing, tr("Take the step"), QKeySequence("Ctrl+Return"),
                          [this] { m_binding->submit(); });
    m_bind = commands.add(mode, CommandGroup::Actions, tr("Bind a key to this action"),
                          QKeySequence("Ctrl+Shift+K"), [this] {
                              if (const Result<Json> action = m_binding->value())
                                  m_keys->bindNextKey(m_play.secrets().conceal(*action));
                              else
                                  m_binding->submit();
                          });
    commands.add(mode, CommandGroup::Actions, tr("Recall an earlier action"), QKeySequence("Alt+Up"),
                 [this] { recall(m_recalled + 1); });
    commands.add(mode, CommandGroup::Actions, tr("Recall a later action"), QKeySequence("Alt+Down"),
                 [this] { recall(m_recalled - 1); });
    m_earlier = ui::menuButton(tr("Earlier"), tr("Recall an earlier action (Alt+Up)"), [this](QMenu &menu) {
        constexpr int listed = 20;
        for (int back = 0; back < std::min<int>(listed, static_cast<int>(m_play.earlierActions().size()));
             ++back)
            menu.addAction(ui::withoutMnemonic(shortened(actionCaption(m_play.earlierActions()[back]), 70)),
                           this, [this, back] { recall(back); });
    });

    m_unfoldJson = commands.add(mode, CommandGroup::Actions, tr("Show or hide the action as JSON"), {},
                                [this] { showJson(); });
    m_unfoldJson->setCheckable(true);
    m_unfoldJsonButton = ui::button(m_unfoldJson, tr("JSON"), "disclosure");

    auto *footer = new QWidget;
    QVBoxLayout *layout = ui::panel(footer, "footer", ui::shallowMargins);
    ui::add(layout, {m_json, m_notice});
    QHBoxLayout *buttons = ui::row({ui::button(m_step, tr("Step"), "primary"), m_earlier,
                                    ui::button(m_bind, tr("Bind key"), "flat"), m_unfoldJsonButton});
    buttons->setStretch(0, 1);
    layout->addLayout(buttons);
    return footer;
}

void ActionPanel::setWide(bool isWide)
{
    m_toolRow->setDirection(isWide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    m_toolRow->setStretch(0, isWide ? 1 : 0);
    m_toolRow->setStretch(1, isWide ? 2 : 0);
}

void ActionPanel::showJson()
{
    const bool canFold = !m_form->isEmpty() || m_pad->directions();
    m_unfoldJsonButton->setVisible(canFold);
    ui::showUnfolded(m_unfoldJsonButton, m_unfoldJson->isChecked());
    m_json->setVisible(!canFold || m_unfoldJson->isChecked());
}

bool ActionPanel::focusEditor()
{
    if (m_pad->directions() || m_keys->hasKeys() || !m_play.isOnShow()
        || m_play.status() == PlayModel::Status::Detached)
        return false;
    if (m_form->isEmpty())
        m_json->setFocus();
    m_form->focusFirst();
    return true;
}

const Schema &ActionPanel::formSchema() const
{
    const int index = m_tools->currentIndex();
    return (index >= 0 && index < std::ssize(m_play.tools()) ? m_play.tools()[index].arguments
                                                             : m_play.actionSchema())
        .root();
}

void ActionPanel::takeMove(const Json &fields)
{
    if (!m_play.canStep())
        return;
    if (m_padTool >= 0)
        m_tools->setCurrentIndex(m_padTool);
    // If a move needs an id, such as a vehicle's, and none is chosen, the first id seen is used.
    const Json written = unwrapArguments(m_binding->value().value_or(nullptr)).value_or(nullptr);
    Json move = fields;
    for (const Schema::Property &property : formSchema().shape().properties) {
        const Suggestions &ids = m_seenIds[toQString(property.name)];
        if (std::ranges::count(formSchema().shape().required, property.name) > 0 && !ids.empty()
            && (member(written, property.name).is_null() || isEmptyText(member(written, property.name))))
            move.emplace(property.name, Json(ids.front().value));
    }
    fill(move, !m_realTime.isOn());
    if (m_realTime.isOn())
        m_realTime.hold(m_binding->value().value_or(nullptr));
}

void ActionPanel::showMoves()
{
    constexpr std::size_t mostButtons = 256;
    const Turn &turn = m_play.lastTurn();
    std::vector<LegalMove> moves = ownActionsOf(turn, mostButtons);
    m_hasOwnMoves = !moves.empty();
    if (!m_hasOwnMoves && m_tools->count() == 0)
        moves = legalMovesOf(turn.observation(), m_play.actionSchema().root(), mostButtons);
    // The pad has all of these already.
    if (m_hasOwnMoves && m_pad->directions() && m_pad->directions()->isWholeAction && m_padTool < 0)
        moves.clear();
    m_legal->setMoves(std::move(moves));
    if (turn.step == 0)
        m_seenIds.clear();
    offerValues();
}

void ActionPanel::offerValues()
{
    m_form->offer([this](const FieldSlot &slot) {
        const ActionField field{slot.name.toStdString(), slot.schema, formSchema().shape().description};
        // A single quoted word in a description is an example, not a list of choices.
        if (Suggestions named = field.choices(); named.size() > 1)
            return named;
        if (Suggestions ids = field.idsIn(m_play.lastTurn().observation());
            !ids.empty() || m_tools->count() == 0)
            m_seenIds[slot.name] = std::move(ids);
        return m_seenIds[slot.name];
    });
}

void ActionPanel::showPad()
{
    static const QRegularExpression idle(R"((?i)\A(no_?op|nothing|do.?nothing|none|wait|stay|idle|coast)\z)");
    std::optional<Directions> directions = directionsOf(m_play.actionSchema().root());
    m_padTool = -1;
    for (int tool = 0; tool < std::ssize(m_play.tools()) && !directions; ++tool) {
        directions = directionsOf(m_play.tools()[tool].arguments.root());
        m_padTool = directions ? tool : -1;
    }
    m_pad->setDirections(directions);
    const std::vector<LegalMove> others = directions ? directions->others : std::vector<LegalMove>();
    const auto waiting =
        std::ranges::find_if(others, [](const LegalMove &move) { return move.caption.contains(idle); });
    m_realTime.setIdleAction(waiting == others.end() ? Json() : waiting->fields);
    m_realTimeBar->offer(directions && directions->isWholeAction && m_padTool < 0
                         && m_play.description().stepsPerSecond());
}

void ActionPanel::fill(const Json &fields, bool steps)
{
    Json action = m_binding->value().value_or(nullptr);
    if (!action.is_object())
        action = Json::object();
    Json &part = m_tools->count() > 0 ? action["arguments"] : action;
    if (!part.is_object())
        part = Json::object();
    part.update(fields);
    m_binding->setValue(action);
    if (steps && m_binding->check())
        step(action);
}

void ActionPanel::rebuild()
{
    // Reconnecting keeps what was typed.
    Json source{{"schemas", m_play.description().schemas},
                {"isLive", m_play.status() == PlayModel::Status::Live}};
    source["tools"] = m_play.toolList();
    if (source == m_builtFrom)
        return refresh();
    m_builtFrom = std::move(source);
    showPad();
    {
        const QSignalBlocker blocker(m_tools);
        const QString chosen = m_tools->currentText();
        m_tools->clear();
        for (const PlayModel::Tool &tool : m_play.tools())
            m_tools->addItem(tool.name);
        m_tools->setCurrentIndex(std::max(0, m_tools->findText(chosen)));
    }
    m_tools->setVisible(m_tools->count() > 0);
    showTool();
    refresh();
}

void ActionPanel::showTool()
{
    const int index = m_tools->currentIndex();
    m_form->setFieldOnPad(m_pad->directions() && index == m_padTool ? toQString(m_pad->directions()->field)
                                                                    : QString());
    if (index >= 0)
        m_form->setSchema(m_play.tools()[index].arguments, {});
    else
        m_form->setSchema(m_play.actionSchema(), {"metadata"},
                          member(m_play.description().schemas, "action"));
    m_form->setVisible(!m_form->isEmpty());
    // A long form would push the pad out of sight.
    auto *column = qobject_cast<QBoxLayout *>(layout());
    column->removeWidget(m_pad);
    column->insertWidget(column->indexOf(m_form) + (formSchema().shape().properties.size() > 3 ? 0 : 1),
                         m_pad);
    showJson();
    showAbout();
}

void ActionPanel::showAbout()
{
    const int index = m_tools->currentIndex();
    const QString withoutForm = m_play.status() == PlayModel::Status::Detached
                                    ? tr("Branch here continues a saved episode.")
                                : m_play.status() != PlayModel::Status::Live
                                    ? tr("The form follows once the environment runs.")
                                    : tr("The server describes no fields. Write the action as JSON.");
    ui::showText(m_about, index >= 0 && index < std::ssize(m_play.tools())
                              ? shortened(m_play.tools()[index].description, 400)
                          : m_form->isEmpty() && !m_pad->directions() ? withoutForm
                                                                      : QString());
}

Json ActionPanel::wrapArguments(Json arguments) const
{
    if (m_tools->currentIndex() < 0)
        return arguments;
    return toolCall(m_tools->currentText().toStdString(), std::move(arguments));
}

std::optional<Json> ActionPanel::unwrapArguments(const Json &action)
{
    if (m_tools->count() == 0)
        return std::make_optional<Json>(action);
    const int index = m_tools->findText(textOf(member(action, "tool_name")));
    if (index < 0)
        return std::nullopt;
    m_tools->setCurrentIndex(index);
    return std::make_optional<Json>(hasMember(action, "arguments") ? action["arguments"] : Json::object());
}

void ActionPanel::playAtOnce(const Json &action)
{
    if (!m_play.canStep())
        return;
    m_binding->setValue(m_play.secrets().reveal(action));
    step(action);
}

void ActionPanel::step(const Json &action)
{
    // Pressing again because nothing seems to happen must not take a second step.
    if (m_play.isWaitingLong())
        return;
    m_recalled = -1;
    m_play.step(action);
}

void ActionPanel::recall(int back)
{
    if (back < 0 || back >= std::ssize(m_play.earlierActions()))
        return;
    m_recalled = back;
    m_binding->setValue(m_play.secrets().reveal(m_play.earlierActions()[back]));
}

void ActionPanel::refresh()
{
    const bool playable = m_play.canStep() && !m_play.isWaitingLong();
    m_step->setEnabled(playable);
    m_pad->setPlayable(playable, m_play.timeline().preferences().keys().empty());
    m_legal->setEnabled(playable);
    m_bind->setEnabled(m_play.status() == PlayModel::Status::Live && m_play.isOnShow());
    m_earlier->setEnabled(!m_play.earlierActions().empty());
    m_keys->setEnabled(m_play.isOnShow());
    if (m_form->isEmpty())
        showAbout();
    m_binding->showRefusal(m_play.problemOf(Request::Kind::Step));
}

} // namespace es
