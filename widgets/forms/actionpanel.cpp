#include "actionpanel.h"

#include "core/base/text.h"
#include "core/studio/captions.h"

#include <QGridLayout>

namespace es {

ActionPanel::ActionPanel(PlaySession &session, Commands &commands, QWidget *mode)
    : m_session(session),
      m_step(commands.add(mode, tr("Take the step"), QKeySequence("Ctrl+Return"), [this] { submitForm(); })),
      m_pad(createPad(commands, mode)),
      m_tools(ui::comboBox(tr("Tool"), tr("The tool to call"))),
      m_toolAbout(ui::paragraph()),
      m_form(new SchemaForm),
      m_stepButton(ui::button(m_step, tr("Step"))),
      m_json(ui::lineEdit(tr("Action as JSON"), R"({"field": "value"})",
                          tr("The action as JSON. Enter sends it as it is."))),
      m_notice(new Notice(tr("Action problem")))
{
    m_json->setFont(theme::font(theme::Font::Code));
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(theme::gap);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_pad, m_tools, m_toolAbout, m_form, m_stepButton,
                                                            m_json, m_notice})
        layout->addWidget(widget);

    connect(m_tools, &QComboBox::currentIndexChanged, this, &ActionPanel::showTool);
    connect(m_form, &SchemaForm::submitted, this, &ActionPanel::submitForm);
    connect(m_form, &SchemaForm::edited, this, [this] {
        m_json->setText(jsonText(actionFrom(m_form->draft())));
        m_json->home(false);
    });
    connect(m_json, &QLineEdit::returnPressed, this, &ActionPanel::submitJson);
    connect(&session, &PlaySession::described, this, &ActionPanel::rebuild);
    connect(&session, &PlaySession::statusChanged, this, &ActionPanel::refresh);
    rebuild();
}

bool ActionPanel::focusEditor()
{
    if (m_directions)
        return false;
    if (m_form->isEmpty())
        m_json->setFocus();
    m_form->focusFirst();
    return true;
}

QWidget *ActionPanel::createPad(Commands &commands, QWidget *mode)
{
    struct Key
    {
        QString title;
        Qt::Key key;
        int row;
        int column;
    };
    const std::array<Key, 4> keys{{{tr("Move up"), Qt::Key_Up, 0, 1},
                                   {tr("Move down"), Qt::Key_Down, 1, 1},
                                   {tr("Move left"), Qt::Key_Left, 1, 0},
                                   {tr("Move right"), Qt::Key_Right, 1, 2}}};
    auto *pad = new QWidget;
    auto *grid = new QGridLayout(pad);
    grid->setContentsMargins({});
    grid->setSpacing(theme::gap);
    for (std::size_t index = 0; index < keys.size(); ++index) {
        m_moves[index] =
            commands.add(mode, keys[index].title, keys[index].key, [this, index] { move(index); });
        m_moveButtons[index] = ui::button(m_moves[index], {}, "pad");
        m_moveButtons[index]->setFixedHeight(theme::padButtonHeight);
        m_moveButtons[index]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(m_moveButtons[index], keys[index].row, keys[index].column);
        grid->setColumnStretch(keys[index].column, 1);
    }
    grid->addWidget(ui::paragraph(tr("Arrow keys step at once.")), 2, 0, 1, 3);
    return pad;
}

void ActionPanel::rebuild()
{
    constexpr std::array captions{"↑ %1", "↓ %1", "← %1", "%1 →"};
    m_directions = directionsOf(m_session.actionSchema().root());
    m_pad->setVisible(m_directions.has_value());
    for (std::size_t index = 0; m_directions && index < captions.size(); ++index)
        m_moveButtons[index]->setText(compose(captions[index], actionCaption(m_directions->actions[index])));

    {
        const QSignalBlocker blocker(m_tools);
        m_tools->clear();
        for (const PlaySession::Tool &tool : m_session.tools())
            m_tools->addItem(tool.name);
    }
    m_tools->setVisible(m_tools->count() > 0);
    showTool();
    refresh();
}

void ActionPanel::showTool()
{
    const int index = m_tools->currentIndex();
    const bool padIsEnough = m_directions && m_directions->areAllActions;
    m_toolAbout->setText(index < 0 ? QString() : shortened(m_session.tools()[index].description, 400));
    m_toolAbout->setVisible(!m_toolAbout->text().isEmpty());
    if (index >= 0)
        m_form->setSchema(m_session.tools()[index].arguments, {});
    else
        m_form->setSchema(padIsEnough ? SchemaDocument() : m_session.actionSchema(), {"metadata"});
    m_stepButton->setVisible(!padIsEnough);
    if (padIsEnough)
        m_json->setText(jsonText(m_directions->actions[0]));
}

Json ActionPanel::actionFrom(Json formValue) const
{
    if (m_tools->currentIndex() < 0)
        return formValue;
    return {{"type", "call_tool"},
            {"tool_name", m_tools->currentText().toStdString()},
            {"arguments", std::move(formValue)}};
}

void ActionPanel::move(std::size_t direction)
{
    m_json->setText(jsonText(m_directions->actions[direction]));
    submit(m_directions->actions[direction]);
}

void ActionPanel::submitForm()
{
    if (m_json->isModified() || m_form->isEmpty())
        return submitJson();
    submit(m_form->value().map([this](Json value) { return actionFrom(std::move(value)); }));
    if (QLineEdit *editor = qobject_cast<QLineEdit *>(m_form->focusWidget()); editor && editor->hasFocus())
        editor->selectAll();
}

void ActionPanel::submitJson()
{
    submit(parseJson(m_json->text()));
}

void ActionPanel::submit(const Result<Json> &action)
{
    // Pressing again because nothing seems to happen must not take a second step.
    if (m_session.isWaitingLong())
        return;
    if (action)
        m_session.step(*action);
    else
        m_notice->display(action.error());
}

void ActionPanel::refresh()
{
    const bool enabled = m_session.canStep() && !m_session.isWaitingLong();
    m_step->setEnabled(enabled);
    for (QAction *action : m_moves)
        action->setEnabled(m_directions && enabled);
    m_notice->display(m_session.problemOf(TurnKind::Step));
}

} // namespace es
