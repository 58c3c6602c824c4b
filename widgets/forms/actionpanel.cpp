#include "actionpanel.h"

#include "core/server/publishedschemas.h"
#include "core/shapes/captions.h"

#include <QMenu>

namespace es {

ActionPanel::ActionPanel(PlayModel &play, Timeline &timeline, Commands &commands, QWidget *mode)
    : m_play(play),
      m_pad(new DirectionPad(commands, mode)),
      m_legal(new LegalMoves),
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
    ui::add(ui::column(this), {m_pad, m_legal, m_toolRow = ui::row({m_tools, m_about}), m_form, m_keys});
    setWide(false);

    connect(m_pad, &DirectionPad::moved, this, &ActionPanel::playAtOnce);
    connect(m_keys, &KeyBindings::pressed, this, &ActionPanel::playAtOnce);
    connect(m_keys, &KeyBindings::finished, this, &ActionPanel::released);
    connect(m_legal, &LegalMoves::picked, this, [this](const Json &fields) { fill(fields, true); });
    connect(m_tools, &QComboBox::currentIndexChanged, this, &ActionPanel::showTool);
    connect(m_binding, &FormBinding::accepted, this, &ActionPanel::step);
    connect(&play, &PlayModel::described, this, &ActionPanel::rebuild);
    connect(&play, &PlayModel::statusChanged, this, &ActionPanel::refresh);
    connect(&play, &PlayModel::played, this, [this] {
        constexpr std::size_t mostButtons = 256;
        m_legal->setMoves(
            legalMovesOf(m_play.lastTurn().observation(), m_play.actionSchema().root(), mostButtons));
    });
    rebuild();
}

QWidget *ActionPanel::createFooter(Commands &commands, QWidget *mode)
{
    m_step =
        commands.add(mode, tr("Take the step"), QKeySequence("Ctrl+Return"), [this] { m_binding->submit(); });
    m_bind = commands.add(mode, tr("Bind a key to this action"), QKeySequence("Ctrl+Shift+K"), [this] {
        if (const Result<Json> action = m_binding->value())
            m_keys->bindNextKey(m_play.secrets().conceal(*action));
        else
            m_binding->submit();
    });
    commands.add(mode, tr("Recall an earlier action"), QKeySequence("Alt+Up"),
                 [this] { recall(m_recalled + 1); });
    commands.add(mode, tr("Recall a later action"), QKeySequence("Alt+Down"),
                 [this] { recall(m_recalled - 1); });
    m_earlier = ui::menuButton(tr("Earlier"), tr("Recall an earlier action (Alt+Up)"), [this](QMenu &menu) {
        constexpr int listed = 20;
        for (int back = 0; back < std::min<int>(listed, static_cast<int>(m_play.earlierActions().size()));
             ++back)
            menu.addAction(ui::withoutMnemonic(shortened(actionCaption(m_play.earlierActions()[back]), 70)),
                           this, [this, back] { recall(back); });
    });

    m_unfoldJson = commands.add(mode, tr("Show or hide the action as JSON"), {}, [this] { showJson(); });
    m_unfoldJson->setCheckable(true);
    m_unfoldJsonButton = ui::button(m_unfoldJson, tr("JSON"), "disclosure");

    auto *footer = new QWidget;
    QVBoxLayout *layout = ui::panel(footer, "footer", ui::shallowMargins);
    ui::add(layout, {m_json, m_notice});
    QHBoxLayout *buttons = ui::row({ui::button(m_step, tr("Step")), m_earlier,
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
    m_unfoldJson->setEnabled(isWide);
    showJson();
}

void ActionPanel::showJson()
{
    const bool canFold = m_unfoldJson->isEnabled() && !m_form->isEmpty();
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

void ActionPanel::fill(const Json &fields, bool steps)
{
    Json action = m_binding->value().value_or(nullptr);
    if (!action.is_object())
        action = Json::object();
    action.update(fields);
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
    m_pad->setDirections(directionsOf(m_play.actionSchema().root()));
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
    const bool padIsEnough = m_pad->directions() && m_pad->directions()->areAllActions;
    if (index >= 0)
        m_form->setSchema(m_play.tools()[index].arguments, {});
    else
        m_form->setSchema(m_play.actionSchema(), {"metadata"},
                          member(m_play.description().schemas, "action"));
    m_form->setVisible(!padIsEnough && !m_form->isEmpty());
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
                          : m_form->isEmpty() ? withoutForm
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
    m_pad->setPlayable(playable);
    m_legal->setEnabled(playable);
    m_bind->setEnabled(m_play.status() == PlayModel::Status::Live && m_play.isOnShow());
    m_earlier->setEnabled(!m_play.earlierActions().empty());
    m_keys->setEnabled(m_play.isOnShow());
    if (m_form->isEmpty())
        showAbout();
    m_binding->showRefusal(m_play.problemOf(Request::Kind::Step));
}

} // namespace es
