#include "formbinding.h"

#include <QScopedValueRollback>

namespace es {
namespace {

constexpr const char *secretMask = "••••••";

/// Puts back the secrets that `before` has where `edited` still has the mask.
void unmask(Json &edited, const Json &before)
{
    if (edited == secretMask && before.is_string())
        edited = before;
    std::size_t index = 0;
    for (auto entry = edited.begin(); edited.is_structured() && entry != edited.end(); ++entry, ++index) {
        if (edited.is_object())
            unmask(*entry, member(before, entry.key()));
        else if (before.is_array() && index < before.size())
            unmask(*entry, before[index]);
    }
}

} // namespace

FormBinding::FormBinding(SchemaForm *form, TextBox *box, Notice *notice, Wrapping wrapping)
    : QObject(form),
      m_form(form),
      m_box(box),
      m_notice(notice),
      m_sendAnyway(notice->addButtonBelow(
          ui::button(tr("Send anyway"), tr("Send it although it does not fit the schema")))),
      m_wrapping(std::move(wrapping))
{
    connect(form, &SchemaForm::edited, this, &FormBinding::readForm);
    connect(box, &TextBox::edited, this, &FormBinding::readBox);
    connect(form, &SchemaForm::submitted, this, &FormBinding::submit);
    connect(box, &TextBox::submitted, this, &FormBinding::submit);
    connect(m_sendAnyway, &QPushButton::clicked, this, [this] {
        withdrawObjection();
        emit accepted(m_lastValid);
    });
    readForm();
}

void FormBinding::setValue(const Json &value)
{
    m_value = m_lastValid = value;
    m_box->setText(jsonText(masked(value)));
    fillForm();
}

void FormBinding::readForm()
{
    if (m_isFilling)
        return;
    m_value = m_lastValid = m_wrapping.wrap ? m_wrapping.wrap(m_form->draft()) : m_form->draft();
    m_formHasValue = true;
    m_box->setText(jsonText(masked(m_lastValid)));
    withdrawObjection();
}

void FormBinding::readBox()
{
    m_value = m_box->text().trimmed().isEmpty() ? Json::object() : parseJson(m_box->text());
    if (!m_value)
        return withdrawObjection();
    unmask(*m_value, m_lastValid);
    m_lastValid = *m_value;
    fillForm();
}

void FormBinding::fillForm()
{
    const QScopedValueRollback isFilling(m_isFilling, true);
    const std::optional<Json> part =
        m_wrapping.unwrap ? m_wrapping.unwrap(m_lastValid) : std::make_optional<Json>(m_lastValid);
    m_formHasValue = part.has_value();
    if (part)
        m_form->setDraft(*part);
    withdrawObjection();
}

Result<> FormBinding::check()
{
    if (!m_value)
        return Failure(m_value.error());
    return m_formHasValue ? m_form->check() : Result<>();
}

void FormBinding::submit()
{
    // A secret that was typed into the box leaves the screen now.
    if (m_value && masked(*m_value) != *m_value)
        m_box->setText(jsonText(masked(*m_value)));
    // So that typing replaces it, for the next step or another try.
    if (auto *editor = qobject_cast<QLineEdit *>(m_form->focusWidget()); editor && editor->hasFocus())
        editor->selectAll();
    const Result<> checked = check();
    if (checked) {
        withdrawObjection();
        return emit accepted(m_lastValid);
    }
    m_hasObjection = true;
    m_sendAnyway->setVisible(m_value.has_value());
    m_notice->display(checked.error());
}

void FormBinding::showRefusal(const std::optional<Error> &refusal)
{
    if (m_hasObjection)
        return;
    m_sendAnyway->hide();
    m_notice->display(refusal);
}

void FormBinding::withdrawObjection()
{
    ui::setStyleProperty(m_box, "invalid", !m_value);
    if (std::exchange(m_hasObjection, false))
        m_notice->hide();
}

Json FormBinding::masked(Json value, const std::string &field) const
{
    if (value.is_string() && !isEmptyText(value) && m_form->isSecret(field))
        return secretMask;
    for (auto entry = value.begin(); value.is_structured() && entry != value.end(); ++entry)
        *entry = masked(std::move(*entry), value.is_object() ? entry.key() : field);
    return value;
}

} // namespace es
