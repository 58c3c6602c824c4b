#include "queryfield.h"

namespace es {

QueryField::QueryField(const QString &name)
    : m_text(ui::lineEdit(name, name, tr("What to look for"))),
      m_case(createSwitch("Aa", tr("Match the letter case"))),
      m_words(createSwitch("W", tr("Only whole words"))),
      m_pattern(createSwitch(".*", tr("Regular expression")))
{
    m_text->setProperty("look", "compact");
    setLayout(ui::row({m_text, m_case, m_words, m_pattern}));
    layout()->setSpacing(theme::unit);
    connect(m_text, &QLineEdit::textChanged, this, &QueryField::edited);
    connect(m_text, &QLineEdit::returnPressed, this, &QueryField::submitted);
}

QPushButton *QueryField::createSwitch(const QString &sign, const QString &name)
{
    QPushButton *button = ui::button(name, name, "flat");
    button->setText(sign);
    button->setCheckable(true);
    button->setMinimumWidth(theme::rowHeight + theme::unit);
    connect(button, &QPushButton::toggled, this, &QueryField::edited);
    return button;
}

TextQuery QueryField::query() const
{
    return {m_text->text(), m_case->isChecked(), m_words->isChecked(), m_pattern->isChecked()};
}

void QueryField::begin(const QString &text)
{
    if (!text.isEmpty() && !text.contains('\n'))
        m_text->setText(text);
    m_text->selectAll();
    m_text->setFocus();
}

} // namespace es
