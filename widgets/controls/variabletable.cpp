#include "variabletable.h"

#include "core/base/text.h"

namespace es {

VariableTable::VariableTable(const QString &noun, bool hidesValues)
    : m_noun(noun), m_hidesValues(hidesValues), m_rows(new QVBoxLayout)
{
    QPushButton *add = ui::button(tr("Add a %1").arg(noun), tr("Add a row"));
    QVBoxLayout *layout = ui::column(this, theme::unit);
    ui::add(layout, {m_rows, ui::aligned(add, Qt::AlignLeft)});
    connect(add, &QPushButton::clicked, this, [this] {
        addRow({}, {});
        ui::orderTabs(window());
    });
}

void VariableTable::setVariables(const QList<std::pair<QString, QString>> &variables)
{
    ui::clearLayout(m_rows);
    for (const auto &[name, value] : variables)
        addRow(name, value);
    ui::orderTabs(window());
}

void VariableTable::setVariables(const Variables &variables)
{
    setVariables(
        QList<std::pair<QString, QString>>(variables.constKeyValueBegin(), variables.constKeyValueEnd()));
}

Result<Variables> VariableTable::variables() const
{
    Variables entered;
    for (int index = 0; index < m_rows->count(); ++index) {
        const QList<QLineEdit *> fields = m_rows->itemAt(index)->widget()->findChildren<QLineEdit *>();
        const QString name = fields[0]->text().trimmed();
        if (name.isEmpty() && fields[1]->text().isEmpty())
            continue;
        ES_RETURN_IF_FAILED(checkVariableName(name));
        if (entered.contains(name))
            return fail(ErrorCode::Usage, compose("%1 is given twice.", name));
        entered.insert(name, fields[1]->text());
    }
    return entered;
}

void VariableTable::addRow(const QString &name, const QString &value)
{
    QLineEdit *nameField =
        ui::lineEdit(name.isEmpty() ? tr("New %1").arg(m_noun) : tr("Name of %1").arg(name), "NAME",
                     tr("Letters, digits and underscores"));
    QLineEdit *valueField = ui::lineEdit(name.isEmpty() ? tr("Value of the new %1").arg(m_noun) : name,
                                         tr("value"), tr("What the environment's process is given"));
    QPushButton *remove = ui::button(tr("Remove %1").arg(name), tr("Remove this row"), "flat");
    remove->setText("×");
    nameField->setText(name);
    if (!name.isEmpty()) {
        nameField->setEnabled(false);
        nameField->setProperty("look", "fixed");
        nameField->setToolTip(tr("To rename it, remove it and add another"));
    }
    valueField->setText(value);
    valueField->setEchoMode(m_hidesValues ? QLineEdit::Password : QLineEdit::Normal);
    auto *row = new QWidget;
    row->setLayout(ui::row({nameField, valueField, remove}));
    m_rows->addWidget(row);
    for (QLineEdit *field : {nameField, valueField}) {
        field->setFont(theme::font(theme::Font::Code));
        connect(field, &QLineEdit::textEdited, this, &VariableTable::edited);
    }
    connect(remove, &QPushButton::clicked, this, [this, row] {
        m_rows->removeWidget(row);
        row->hide();
        row->deleteLater();
        emit edited();
    });
    if (name.isEmpty()) {
        row->show();
        nameField->setFocus();
    }
}

} // namespace es
