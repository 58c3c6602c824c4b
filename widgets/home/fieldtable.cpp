#include "fieldtable.h"

#include "core/base/text.h"

#include <QScrollArea>
#include <QTimer>

namespace es {
namespace {

enum FieldColumn { Part, FieldName, FieldType, Choices, Minimum, Maximum, About };

QWidget *fieldRow(const QWidgetList &cells)
{
    auto *row = new QWidget;
    row->setLayout(ui::row({}));
    row->layout()->setSpacing(theme::unit);
    for (qsizetype index = 0; index < cells.size(); ++index) {
        cells[index]->setFixedWidth(theme::fieldColumnWidths[index]);
        row->layout()->addWidget(cells[index]);
    }
    return row;
}

} // namespace

FieldTableEditor::FieldTableEditor() : m_rows(new QVBoxLayout)
{
    QWidgetList titles;
    for (const QString &title : {tr("Part"), tr("Name"), tr("Type"), tr("Choices"), tr("Min"), tr("Max"),
                                 tr("Description"), QString()})
        titles.append(ui::label(title, ui::Tone::Quiet));
    m_header = fieldRow(titles);
    auto *rows = new QWidget;
    ui::setSurface(rows, "panel");
    rows->setLayout(m_rows);
    m_rows->setContentsMargins({});
    m_rows->setSpacing(theme::unit);
    m_scroller = ui::scrollingPanel(rows);
    QHBoxLayout *buttons = ui::row({});
    for (const bool isAction : {true, false}) {
        QPushButton *add =
            ui::button(isAction ? tr("Add an action field") : tr("Add an observation field"),
                       tr("The models and the client are written from these, in place of the sample game"));
        add->setAutoDefault(false);
        connect(add, &QPushButton::clicked, this, [this, isAction] { addRow(isAction); });
        buttons->addWidget(add);
    }
    buttons->addStretch();
    QVBoxLayout *column = ui::column(this, theme::unit);
    ui::add(column, {m_header, m_scroller, buttons});
    fit();
}

Result<FieldTable> FieldTableEditor::fields() const
{
    FieldTable table;
    for (int index = 0; index < m_rows->count(); ++index) {
        const QLayout *cells = m_rows->itemAt(index)->widget()->layout();
        const auto chosen = [cells](FieldColumn column) {
            return qobject_cast<QComboBox *>(cells->itemAt(column)->widget())->currentIndex();
        };
        const auto typed = [cells](FieldColumn column) {
            const auto *field = qobject_cast<QLineEdit *>(cells->itemAt(column)->widget());
            return field->isEnabled() ? field->text().trimmed() : QString();
        };
        if ((typed(FieldName) + typed(Choices) + typed(Minimum) + typed(Maximum) + typed(About)).isEmpty())
            continue;
        FieldSpec field{.name = typed(FieldName),
                        .type = static_cast<FieldSpec::Type>(chosen(FieldType)),
                        .description = typed(About)};
        for (const QString &choice : typed(Choices).split(',')) {
            if (!choice.trimmed().isEmpty())
                field.choices.append(choice.trimmed());
        }
        for (const auto &[column, bound] : {std::pair(Minimum, &field.minimum), {Maximum, &field.maximum}}) {
            bool isNumber = false;
            if (const double number = typed(column).toDouble(&isNumber); isNumber)
                *bound = number;
            else if (!typed(column).isEmpty())
                return fail(ErrorCode::Usage, tr("\"%1\" is not a number.").arg(typed(column)), {},
                            tr("Field %1").arg(field.name));
        }
        (chosen(Part) == 0 ? table.action : table.observation).push_back(field);
    }
    return table;
}

void FieldTableEditor::addRow(bool isAction)
{
    const auto named = [number = ++m_added](const QString &what) {
        return tr("%1 of field %2").arg(what).arg(number);
    };
    QComboBox *part = ui::comboBox(named(tr("Part")), tr("What the agent does, or what it sees"));
    part->addItems({tr("action"), tr("observation")});
    part->setCurrentIndex(isAction ? 0 : 1);
    QComboBox *type =
        ui::comboBox(named(tr("Type")), tr("A plural is a list, and a board is rows of integers"));
    type->addItems(FieldSpec::typeNames());
    const QString bounds = tr("Of a number, or of the length of a text or list");
    QLineEdit *name = ui::lineEdit(named(tr("Name")), {}, tr("Letters, digits and underscores"));
    QLineEdit *choices =
        ui::lineEdit(named(tr("Choices")), {}, tr("The only texts allowed, with commas between them"));
    QPushButton *remove = ui::button(tr("Remove field %1").arg(m_added), tr("Remove this row"), "flat");
    remove->setText("×");
    remove->setAutoDefault(false);
    QWidget *row =
        fieldRow({part, name, type, choices, ui::lineEdit(named(tr("Minimum")), {}, bounds),
                  ui::lineEdit(named(tr("Maximum")), {}, bounds),
                  ui::lineEdit(named(tr("Description")), {}, tr("People and models read this")), remove});
    m_rows->addWidget(row);

    for (const QLineEdit *field : row->findChildren<QLineEdit *>())
        connect(field, &QLineEdit::textChanged, this, &FieldTableEditor::edited);
    for (const QComboBox *list : {part, type})
        connect(list, &QComboBox::currentIndexChanged, this, &FieldTableEditor::edited);
    connect(choices, &QLineEdit::textEdited, type,
            [type] { type->setCurrentIndex(static_cast<int>(FieldSpec::Type::Text)); });
    connect(remove, &QPushButton::clicked, this, [this, row] {
        m_rows->removeWidget(row);
        row->hide();
        row->deleteLater();
        fit();
        emit edited();
    });
    fit();
    row->show();
    ui::orderTabs(window());
    name->setFocus();
    QTimer::singleShot(0, row,
                       [this, row] { qobject_cast<QScrollArea *>(m_scroller)->ensureWidgetVisible(row); });
}

void FieldTableEditor::fit()
{
    constexpr int mostRowsShown = 5;
    const int count = m_rows->count();
    m_header->setVisible(count > 0);
    m_scroller->setVisible(count > 0);
    if (count > 0) {
        const QSize row = m_rows->itemAt(0)->widget()->sizeHint();
        m_scroller->setFixedSize(row.width() + theme::gap,
                                 std::min(count, mostRowsShown) * (row.height() + theme::unit) - theme::unit);
    }
}

} // namespace es
