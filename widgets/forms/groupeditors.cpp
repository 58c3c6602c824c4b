#include "groupeditors.h"

#include "core/base/text.h"
#include "core/schema/validator.h"

namespace es {
namespace {

constexpr int editorsForOneRequest = 200;

/// What tells a branch of a union from the others.
const Schema::Property *constantOf(const Schema &branch)
{
    const auto &properties = branch.shape().properties;
    const auto found = std::ranges::find_if(properties, [](const Schema::Property &property) {
        return property.schema->shape().choices && property.schema->shape().choices->size() == 1;
    });
    return found == properties.end() ? nullptr : &*found;
}

const Json &valueOfConstant(const Schema::Property &constant)
{
    return constant.schema->shape().choices->front();
}

/// Deletes the widget later, because the click that removes it may be on one of its own buttons.
void retire(QWidget *widget)
{
    if (!widget)
        return;
    widget->hide();
    widget->deleteLater();
}

} // namespace

ObjectEditor::ObjectEditor(const FieldSlot &slot, bool sendsConstants) : FieldEditor(slot)
{
    constexpr qsizetype longestName = 28;
    constexpr qsizetype longestDescription = 400;
    constexpr std::size_t mostMembers = 200;
    const Schema &shape = slot.shape();
    const Schema::Property *constant = sendsConstants ? constantOf(shape) : nullptr;
    if (constant)
        m_others = m_constants = {{constant->name, valueOfConstant(*constant)}};
    if (slot.depth > 0) {
        ui::setSurface(this, "nested");
        layout()->setContentsMargins(3 * theme::unit, 0, 0, 0);
    }
    for (const Schema::Property &property : shape.properties) {
        const FieldSlot inner =
            slot.child(*property.schema, toQString(property.name), shape.isRequired(property.name));
        if (&property == constant || m_members.size() == mostMembers
            || (slot.depth == 0
                && (inner.name == slot.context.onPad
                    || (!inner.isRequired && slot.context.hidden.contains(inner.name)))))
            continue;
        QHBoxLayout *caption = ui::row({ui::label(shortened(inner.name, longestName))});
        caption->addWidget(ui::paragraph(inner.typeCaption()), 1);
        caption->setContentsMargins(0, m_members.empty() ? 0 : theme::gap, 0, 0);
        addLayout(caption);
        if (!inner.description().isEmpty())
            addWidget(ui::paragraph(shortened(inner.description().simplified(), longestDescription),
                                    ui::Tone::Quiet, theme::Font::Small));
        m_members.push_back({property.name, create(inner), inner.isRequired && inner.allowsNull()});
        addWidget(m_members.back().editor);
    }
}

std::optional<Json> ObjectEditor::entered() const
{
    Json object = m_others;
    for (const Member &one : m_members) {
        if (const std::optional<Json> value = one.editor->value(); value || one.isNullWhenEmpty)
            object[one.name] = value.value_or(nullptr);
    }
    return std::make_optional<Json>(std::move(object));
}

void ObjectEditor::load(const std::optional<Json> &value)
{
    m_others = value && value->is_object() ? *value : m_constants;
    for (const Member &one : m_members) {
        one.editor->setValue(hasMember(m_others, one.name) ? std::make_optional<Json>(m_others[one.name])
                                                           : std::nullopt);
        m_others.erase(one.name);
    }
}

std::vector<FieldEditor *> ObjectEditor::parts() const
{
    return mapped<std::vector<FieldEditor *>>(m_members, &Member::editor);
}

OptionalEditor::OptionalEditor(const FieldSlot &slot)
    : FieldEditor(slot),
      m_toggle(
          ui::button(tr("Include %1").arg(slot.name), tr("Send this field, or leave it out"), "disclosure"))
{
    addWidget(m_toggle);
    setPresent(false);
    connect(m_toggle, &QPushButton::clicked, this, [this] {
        setPresent(!m_inner);
        noteEdit();
    });
}

void OptionalEditor::load(const std::optional<Json> &value)
{
    setPresent(value && !value->is_null());
    if (m_inner)
        m_inner->setValue(value);
}

void OptionalEditor::setPresent(bool present)
{
    m_toggle->setText(
        ui::withoutMnemonic(present ? tr("− Leave out") : tr("+ Fill in (%1)").arg(slot.whenAbsent())));
    if (!present)
        return retire(std::exchange(m_inner, nullptr));
    if (m_inner)
        return;
    slot.context.budget = editorsForOneRequest;
    const FieldSlot inner = slot.child(slot.shape(), slot.name);
    m_inner = inner.shape().properties.empty() ? static_cast<FieldEditor *>(new UnionEditor(inner))
                                               : new ObjectEditor(inner);
    addWidget(m_inner);
}

UnionEditor::UnionEditor(const FieldSlot &slot)
    : FieldEditor(slot),
      m_branches(slot.branches()),
      m_list(ui::comboBox(tr("Kind of %1").arg(slot.name), slot.toolTip()))
{
    for (const Schema *branch : m_branches) {
        const Schema::Property *constant = constantOf(*branch);
        const QString title = branch->shape().title;
        m_list->addItem(constant          ? plainText(valueOfConstant(*constant))
                        : title.isEmpty() ? slot.child(*branch, {}).typeCaption()
                                          : title);
    }
    addWidget(m_list);
    showBranch();
    connect(m_list, &QComboBox::currentIndexChanged, this, [this] {
        this->slot.context.budget = editorsForOneRequest;
        showBranch();
        noteEdit();
    });
}

void UnionEditor::showBranch()
{
    retire(m_inner);
    FieldSlot inner = slot.child(*m_branches[m_list->currentIndex()], slot.name);
    const bool isObject = !inner.shape().properties.empty();
    inner.depth = isObject ? slot.depth : inner.depth;
    m_inner = isObject ? new ObjectEditor(inner, true) : create(inner);
    addWidget(m_inner);
}

void UnionEditor::load(const std::optional<Json> &value)
{
    // The branch that the value names, or else the one that it misses by least.
    const auto distance = [&](const Schema *branch) {
        const Schema::Property *constant = constantOf(*branch);
        const bool isNamed = constant && member(*value, constant->name) == valueOfConstant(*constant);
        return std::tuple(!isNamed, validate(*branch, *value).size(),
                          branch != m_branches[m_list->currentIndex()]);
    };
    if (value)
        m_list->setCurrentIndex(
            static_cast<int>(std::ranges::min_element(m_branches, {}, distance) - m_branches.begin()));
    m_inner->setValue(value);
}

RowsEditor::RowsEditor(const FieldSlot &slot) : FieldEditor(slot), m_column(new QVBoxLayout)
{
    QPushButton *add = ui::button(tr("Add to %1").arg(slot.name),
                                  isMap() ? tr("Add an entry") : tr("Add an item"), "disclosure");
    add->setText(ui::withoutMnemonic(slot.whenAbsent().isEmpty() ? tr("+ Add")
                                                                 : tr("+ Add (%1)").arg(slot.whenAbsent())));
    addLayout(m_column);
    addWidget(add);
    connect(add, &QPushButton::clicked, this, [this] {
        const Row &row = addRow();
        noteEdit();
        ui::tabStopsOf(row.widget).first()->setFocus();
    });
}

const RowsEditor::Row &RowsEditor::addRow()
{
    static const Schema anything;
    const Schema *inner = isMap() ? slot.shape().additionalProperties : slot.shape().items;
    const QString name = compose("%1 %2", slot.name, m_rows.size() + 1);
    slot.context.budget = editorsForOneRequest;
    const Row row{new QWidget,
                  isMap() ? ui::lineEdit(tr("Key of %1").arg(name), tr("key"), tr("The entry's key"))
                          : nullptr,
                  create(slot.child(inner ? *inner : anything, name))};
    QPushButton *remove = ui::button(tr("Remove %1").arg(name), tr("Remove this row"), "flat");
    remove->setText("×");
    QHBoxLayout *layout = ui::row({});
    layout->setSpacing(theme::unit);
    if (row.key) {
        layout->addWidget(row.key, 1, Qt::AlignTop);
        connect(row.key, &QLineEdit::textChanged, this, [this, row](const QString &key) {
            if (auto *line = qobject_cast<QLineEdit *>(row.editor->control()))
                line->setEchoMode(slot.context.isSecret(key.toStdString()) ? QLineEdit::Password
                                                                           : QLineEdit::Normal);
            noteEdit();
        });
    }
    ui::add(layout, {ui::growing(row.editor), ui::aligned(remove, Qt::AlignTop)});
    row.widget->setLayout(layout);
    m_column->addWidget(row.widget);
    row.widget->show();
    connect(remove, &QPushButton::clicked, this, [this, widget = row.widget] {
        std::erase_if(m_rows, [widget](const Row &one) { return one.widget == widget; });
        retire(widget);
        noteEdit();
    });
    return m_rows.emplace_back(row);
}

std::optional<Json> RowsEditor::entered() const
{
    if (m_rows.empty() && (!slot.isRequired || slot.allowsNull()))
        return std::nullopt;
    Json all = isMap() ? Json::object() : Json::array();
    for (const Row &row : m_rows)
        (row.key ? all[row.key->text().toStdString()] : all.emplace_back()) =
            row.editor->value().value_or(nullptr);
    return std::make_optional<Json>(std::move(all));
}

void RowsEditor::load(const std::optional<Json> &value)
{
    // A longer list or map is edited as JSON.
    constexpr std::size_t mostRows = 50;
    const bool fits =
        value && (isMap() ? value->is_object() : value->is_array()) && value->size() <= mostRows;
    const std::size_t count = fits ? value->size() : 0;
    for (; m_rows.size() > count; m_rows.pop_back())
        retire(m_rows.back().widget);
    if (count == 0)
        return;
    std::size_t index = 0;
    for (const auto &entry : value->items()) {
        const Row &row = index < m_rows.size() ? m_rows[index] : addRow();
        if (row.key)
            row.key->setText(toQString(entry.key()));
        row.editor->setValue(std::make_optional<Json>(entry.value()));
        ++index;
    }
}

std::vector<FieldEditor *> RowsEditor::parts() const
{
    return mapped<std::vector<FieldEditor *>>(m_rows, &Row::editor);
}

} // namespace es
