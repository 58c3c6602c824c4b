#include "scalareditors.h"

#include "core/base/text.h"
#include "core/schema/validator.h"
#include "widgets/theme/icons.h"
#include <QAbstractButton>
#include <QKeyEvent>
#include <QMenu>

namespace es {
namespace {

std::optional<Json> enteredText(const FieldSlot &slot, const QString &text)
{
    if (text.isEmpty() && (!slot.isRequired || slot.allowsNull()))
        return std::nullopt;
    return std::make_optional<Json>(text.toStdString());
}

} // namespace

ChoiceEditor::ChoiceEditor(const FieldSlot &slot)
    : FieldEditor(slot), m_list(ui::comboBox(slot.name, slot.toolTip()))
{
    if (!slot.isRequired)
        m_choices.emplace_back();
    for (const Json &choice : slot.shape().choices.value_or(std::vector<Json>{false, true})) {
        if (!choice.is_null())
            m_choices.emplace_back(std::in_place, choice);
    }
    // Where null is the default, leaving the field alone says the same.
    if (slot.allowsNull() && (slot.isRequired || !slot.schema.defaultValue.value_or(nullptr).is_null()))
        m_choices.emplace_back(std::in_place, nullptr);
    for (const std::optional<Json> &choice : m_choices)
        m_list->addItem(choice ? plainText(*choice) : slot.whenAbsent());
    setControl(m_list);
    connect(m_list, &QComboBox::currentIndexChanged, this, [this] { noteEdit(); });
}

std::optional<Json> ChoiceEditor::entered() const
{
    return m_list->currentIndex() < 0 ? std::nullopt : m_choices[m_list->currentIndex()];
}

void ChoiceEditor::load(const std::optional<Json> &value)
{
    const auto found = std::ranges::find_if(m_choices, [&](const std::optional<Json> &choice) {
        return value && choice && sameJson(*choice, *value);
    });
    m_list->setPlaceholderText(value && found == m_choices.end() ? plainText(*value) : QString());
    m_list->setCurrentIndex(found != m_choices.end() ? static_cast<int>(found - m_choices.begin())
                            : value                  ? -1
                                                     : 0);
}

LineEditor::LineEditor(const FieldSlot &slot)
    : FieldEditor(slot), m_line(ui::lineEdit(slot.name, slot.whenAbsent(), slot.toolTip()))
{
    if (slot.type().value_or(JsonType::String) == JsonType::String
        && slot.context.isSecret(slot.name.toStdString()))
        m_line->setEchoMode(QLineEdit::Password);
    if (slot.type() == JsonType::Array && slot.isRequired)
        m_line->setPlaceholderText("1, 2, 3");
    setControl(m_line);
    connect(m_line, &QLineEdit::textChanged, this, [this] { noteEdit(); });
    connect(m_line, &QLineEdit::returnPressed, this, slot.context.submitted);
    if (const Json &examples = member(member(slot.context.published, slot.name.toStdString()), "examples");
        slot.depth == 1 && examples.is_array() && !examples.empty()
        && m_line->echoMode() == QLineEdit::Normal)
        offerExamples(examples);
}

void LineEditor::offerExamples(const Json &examples)
{
    constexpr std::size_t most = 30;
    constexpr qsizetype longest = 60;
    auto *menu = new QMenu(m_line);
    menu->setAccessibleName(tr("Examples of %1").arg(slot.name));
    for (std::size_t index = 0; index < std::min(examples.size(), most); ++index) {
        const QString text = plainText(examples[index]);
        menu->addAction(ui::withoutMnemonic(shortened(text, longest)), m_line,
                        [this, text] { m_line->setText(text); });
    }
    m_showExamples = m_line->addAction(theme::icon("chevron-down"), QLineEdit::TrailingPosition);
    m_showExamples->setText(tr("Choose an example (Down)"));
    for (QWidget *button : m_line->findChildren<QAbstractButton *>())
        button->setAccessibleName(tr("Choose an example"));
    connect(m_showExamples, &QAction::triggered, menu, [this, menu] {
        menu->setMinimumWidth(m_line->width());
        menu->popup(m_line->mapToGlobal(m_line->rect().bottomLeft()));
    });
}

void LineEditor::offer(const Suggester &suggest)
{
    constexpr std::size_t mostButtons = 24;
    constexpr qsizetype longest = 32;
    const Suggestions all = m_line->echoMode() == QLineEdit::Normal ? suggest(slot) : Suggestions();
    if (!m_suggested && all.empty())
        return;
    if (!m_suggested) {
        addWidget(m_suggested = new LegalMoves(tr("Values of %1").arg(slot.name),
                                               QString(slot.name).remove('%') + ": %1"));
        // A second click empties an optional field again.
        connect(m_suggested, &LegalMoves::picked, this, [this](const Json &value) {
            load(!slot.isRequired && entered() == std::make_optional(value) ? std::nullopt
                                                                            : std::make_optional(value));
        });
        connect(m_line, &QLineEdit::textChanged, this,
                [this] { m_suggested->setChosen(entered().value_or(nullptr)); });
    }
    std::vector<LegalMove> buttons;
    for (std::size_t index = 0; index < std::min(all.size(), mostButtons); ++index)
        buttons.push_back({shortened(all[index].caption, longest), all[index].value});
    m_suggested->setMoves(std::move(buttons));
    m_suggested->setChosen(entered().value_or(nullptr));
}

void LineEditor::keyPressEvent(QKeyEvent *event)
{
    if (m_showExamples && event->key() == Qt::Key_Down)
        m_showExamples->trigger();
    else
        FieldEditor::keyPressEvent(event);
}

std::optional<Json> LineEditor::entered() const
{
    const QString text = m_line->text();
    const bool isList = slot.type() == JsonType::Array;
    if (slot.type() == JsonType::String || m_line->echoMode() == QLineEdit::Password)
        return enteredText(slot, text);
    if (text.trimmed().isEmpty() && !(isList && slot.isRequired && !slot.allowsNull()))
        return std::nullopt;
    const bool needsBrackets = isList && !text.trimmed().startsWith('[') && text.trimmed() != "null";
    // What is not JSON stays text, for the validator to convert or to name.
    Json value = parseJson(needsBrackets ? '[' + text + ']' : text).value_or(text.toStdString());
    validateLeniently(slot.schema, value);
    return std::make_optional<Json>(std::move(value));
}

void LineEditor::load(const std::optional<Json> &value)
{
    const bool takesText = slot.type() == JsonType::String || m_line->echoMode() == QLineEdit::Password;
    const bool isShownAsItIs = value && value->is_string() && (takesText || !parseJson(textOf(*value)));
    m_line->setText(!value || (takesText && value->is_null()) ? QString()
                    : isShownAsItIs                           ? textOf(*value)
                                                              : jsonText(*value));
}

LongTextEditor::LongTextEditor(const FieldSlot &slot)
    : FieldEditor(slot), m_box(new TextBox(slot.name, slot.toolTip(), 4, 14, TextBox::EnterKey::StartsLine))
{
    m_box->setPlaceholderText(slot.isRequired ? tr("Ctrl+Enter steps") : slot.whenAbsent());
    setControl(m_box);
    connect(m_box, &TextBox::edited, this, [this] { noteEdit(); });
}

std::optional<Json> LongTextEditor::entered() const
{
    return enteredText(slot, m_box->text());
}

void LongTextEditor::load(const std::optional<Json> &value)
{
    m_box->setText(value && !value->is_null() ? plainText(*value) : QString());
}

} // namespace es
